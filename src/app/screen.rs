//! The window's surface and egui's link to it: all that must be made anew if the GPU is lost.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use egui::{Context, ViewportId};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::event::WindowEvent;
use winit::window::Window;

use super::{Workbench, unavailable};
use crate::diagnostic::Diagnostic;
use crate::live::Wake;
use crate::render::{Gpu, Paster};
use crate::ui::theme;

/// How long to wait before asking again for a surface that was not to be had.
const RETRY: Duration = Duration::from_millis(100);
/// How long the first frame may wait for the first picture.
const FIRST_LOAD: Duration = Duration::from_millis(50);

pub(super) struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    context: Context,
    input: egui_winit::State,
    title: String,
    opened: Instant,
}

impl Screen {
    pub fn new(window: Arc<Window>, gpu: Gpu, wake: Wake) -> Result<Self, Diagnostic> {
        let surface = gpu.instance.create_surface(window.clone()).map_err(unavailable)?;
        let gpu = if gpu.adapter.is_surface_supported(&surface) { gpu } else { Gpu::on(gpu.instance, Some(&surface))? };
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm].into_iter().find(|it| formats.contains(it));
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or(unavailable("the GPU cannot draw to it"))?;
        // On any other format, egui takes care that colours still reach the screen as written.
        configuration.format = plain.unwrap_or(configuration.format);
        if Paster::suits(&gpu, configuration.format) {
            configuration.usage |= wgpu::TextureUsages::COPY_DST;
        }
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        configuration.desired_maximum_frame_latency = 1;

        let context = Context::default();
        theme::install(&context);
        // What this thread asks for is in each frame's output; other threads must wake it.
        let own_thread = thread::current().id();
        context.set_request_repaint_callback(move |_| {
            if thread::current().id() != own_thread {
                wake();
            }
        });
        let (scale, side) = (window.scale_factor() as f32, gpu.limits.max_texture_dimension_2d as usize);
        let input = egui_winit::State::new(
            context.clone(),
            ViewportId::ROOT,
            &*window,
            Some(scale),
            window.theme(),
            Some(side),
        );
        Ok(Self {
            window,
            gpu,
            surface,
            configuration,
            is_configured: false,
            context,
            input,
            title: String::new(),
            opened: Instant::now(),
        })
    }

    /// On a new device, with what egui remembers (open sections, scrolling, the theme) kept.
    pub fn renewed(self, wake: Wake) -> Result<Self, Diagnostic> {
        let (window, memory) = (self.window.clone(), self.context.memory(Clone::clone));
        drop(self);
        let screen = Self::new(window, Gpu::new()?, wake)?;
        screen.context.memory_mut(|new| (new.data, new.options) = (memory.data, memory.options));
        Ok(screen)
    }

    pub fn format(&self) -> TextureFormat {
        self.configuration.format
    }

    pub fn take(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Runs and shows one frame, and returns how long the next can wait.
    pub fn draw(&mut self, workbench: &mut Workbench) -> Duration {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true) {
            return Duration::MAX;
        }
        let mut output = self.context.run_ui(self.input.take_egui_input(&self.window), |ui| workbench.ui(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let mut delay = output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        if std::mem::replace(&mut self.title, workbench.title()) != self.title {
            self.window.set_title(&self.title);
        }

        // The picture need not wait for a software driver to compile the panels' shader.
        let grace = FIRST_LOAD.saturating_sub(self.opened.elapsed());
        if self.gpu.is_software && workbench.session.is_loading() && !self.is_configured && !grace.is_zero() {
            workbench.compositor.draw(&self.context, output, None);
            return grace;
        }
        if workbench.compositor.is_first_picture() {
            (output.shapes, delay) = (Vec::new(), Duration::ZERO);
        }
        let side = self.gpu.limits.max_texture_dimension_2d;
        let texture = self.acquire(size.width.min(side), size.height.min(side));
        let view = texture.as_ref().map(|texture| texture.texture.create_view(&Default::default()));
        workbench.compositor.draw(&self.context, output, view.as_ref());
        let Some(texture) = texture else { return RETRY };
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        delay
    }

    fn acquire(&mut self, width: u32, height: u32) -> Option<wgpu::SurfaceTexture> {
        if !self.is_configured || (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.is_configured =
                self.gpu.checked(|| self.surface.configure(&self.gpu.device, &self.configuration)).is_ok();
        }
        match self.is_configured.then(|| self.surface.get_current_texture()) {
            Some(CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture)) => {
                return Some(texture);
            }
            Some(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) => {}
            Some(CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation) => self.is_configured = false,
            Some(CurrentSurfaceTexture::Lost) | None => {
                self.is_configured = false;
                if let Ok(surface) = self.gpu.instance.create_surface(self.window.clone()) {
                    self.surface = surface;
                }
            }
        }
        None
    }
}
