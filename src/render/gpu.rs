//! The device, and the rule that its errors are messages rather than aborts.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use pollster::block_on;
use wgpu::{Features, TextureFormat};

use crate::diagnostic::Diagnostic;
use crate::shader::inspect;

/// Each is used where the adapter has it.
const WANTED: Features = Features::FLOAT32_FILTERABLE
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::VERTEX_WRITABLE_STORAGE)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);

#[derive(Clone, Debug)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: Arc<wgpu::Limits>,
    pub is_software: bool,
    lost: Arc<AtomicBool>,
}

impl Gpu {
    pub fn new() -> Result<Self, Diagnostic> {
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        Self::on(wgpu::Instance::new(descriptor.with_env()), None)
    }

    /// A device on the best adapter, or on the best that can draw to `surface`.
    pub fn on(instance: wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, Diagnostic> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = block_on(instance.request_adapter(&options)).map_err(|_| {
            Diagnostic::error("no GPU adapter was found: shadelab needs Vulkan, Metal or Direct3D 12")
                .help("update the graphics driver; on Debian, mesa-vulkan-drivers also draws without a GPU")
        })?;
        Self::open(instance, adapter)
    }

    /// Another device on the same adapter, whose work does not queue behind this one's.
    pub fn sibling(&self) -> Result<Self, Diagnostic> {
        Self::open(self.instance.clone(), self.adapter.clone())
    }

    fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self, Diagnostic> {
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & WANTED,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&descriptor))
            .map_err(|error| Diagnostic::error(format!("the GPU `{}` cannot be used: {error}", info.name)))?;
        let lost = Arc::new(AtomicBool::new(false));
        let (set_lost, is_lost) = (lost.clone(), lost.clone());
        device.set_device_lost_callback(move |_, _| set_lost.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |error| {
            if !is_lost.load(Ordering::Relaxed) {
                refusal(&error).report();
            }
        }));
        let (limits, is_software) = (Arc::new(device.limits()), info.device_type == wgpu::DeviceType::Cpu);
        Ok(Self { instance, adapter, device, queue, limits, is_software, lost })
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    pub(super) fn has(&self, features: Features) -> bool {
        self.device.features().contains(features)
    }

    pub(super) fn for_inspection(&self) -> inspect::Device {
        inspect::Device {
            vertex_stage_can_write: self.has(Features::VERTEX_WRITABLE_STORAGE),
            is_software: self.is_software,
        }
    }

    /// The most samples a pixel, up to `wanted`, that pictures can have here.
    pub fn samples(&self, wanted: u32) -> u32 {
        let allows = |format: TextureFormat, count| {
            let features = match self.has(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
                true => self.adapter.get_texture_format_features(format),
                false => format.guaranteed_format_features(self.device.features()),
            };
            features.flags.sample_count_supported(count)
        };
        let fits = |&count: &u32| {
            count <= wanted && allows(super::target::PICTURE, count) && allows(super::target::DEPTH, count)
        };
        [16, 8, 4, 2].into_iter().find(fits).unwrap_or(1)
    }

    pub fn check_size(&self, size: glam::UVec2) -> Result<(), Diagnostic> {
        let limit = self.limits.max_texture_dimension_2d;
        match size.max_element() <= limit {
            true => Ok(()),
            false => Err(Diagnostic::error(format!(
                "{}x{} is too large: this GPU allows {limit} pixels a side",
                size.x, size.y
            ))),
        }
    }

    /// Runs `work`, and gives the first thing that the device refused in it.
    pub fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [OutOfMemory, Internal, Validation].map(|filter| self.device.push_error_scope(filter));
        let value = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect();
        match errors.last() {
            None => Ok(value),
            // Whatever is refused after that is only a consequence.
            Some(_) if self.is_lost() => Err(Diagnostic::error("the GPU's driver failed, and the device was lost")),
            Some(error) => Err(refusal(error)),
        }
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// Waits for the GPU, then lends the bytes of a `MAP_READ` buffer.
    pub(super) fn read<T>(&self, buffer: &wgpu::Buffer, read: impl FnOnce(&[u8]) -> T) -> Result<T, Diagnostic> {
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        let mapped = self.device.poll(wgpu::PollType::wait_indefinitely()).is_ok() && receiver.recv() == Ok(Ok(()));
        let view = mapped.then(|| buffer.get_mapped_range(..).ok()).flatten();
        let value = read(&view.ok_or_else(|| Diagnostic::error("the GPU stopped answering"))?);
        buffer.unmap();
        Ok(value)
    }
}

/// The innermost cause only: the rest names wgpu's calls, which users cannot act on.
fn refusal(error: &wgpu::Error) -> Diagnostic {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |cause| cause.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    match error {
        wgpu::Error::OutOfMemory { .. } => Diagnostic::error("the GPU is out of memory"),
        _ => Diagnostic::error(format!("this GPU cannot draw it: {}", cause.trim().lines().next().unwrap_or_default())),
    }
}
