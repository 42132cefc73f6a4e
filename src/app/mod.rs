//! The window: winit's loop around a [`Workbench`]. It sleeps unless something asks for a frame.

mod screen;
mod thumbnails;
mod workbench;

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

pub use workbench::{Launch, Workbench};

use crate::diagnostic::Diagnostic;
use crate::live::{Session, Wake};
use crate::render::Gpu;
use screen::Screen;

/// Opens the window, and returns when it is closed. The files load while the GPU starts and the window is made.
pub fn run(launch: Launch, size: Option<UVec2>) -> Result<(), Diagnostic> {
    let gpu = thread::spawn(Gpu::new);
    let event_loop = match EventLoop::<()>::with_user_event().build() {
        Ok(event_loop) => event_loop,
        Err(error) => {
            _ = gpu.join();
            return Err(unavailable(error).help("without a display, `shadelab render -o picture.png` draws to a file"));
        }
    };
    let proxy = event_loop.create_proxy();
    let wake: Wake = Arc::new(move || _ = proxy.send_event(()));
    let session = launch.session(wake.clone());
    let mut app = App { starting: Some((launch, session, gpu)), size, wake, running: None, failure: None };
    event_loop.run_app(&mut app).map_err(unavailable)?;
    app.failure.map_or(Ok(()), Err)
}

fn unavailable(error: impl std::fmt::Display) -> Diagnostic {
    // winit starts some messages with a place in its own source.
    let cause = error.to_string();
    Diagnostic::error(format!("cannot open a window: {}", cause.rsplit(": ").next().unwrap_or_default()))
}

type StartingGpu = JoinHandle<Result<Gpu, Diagnostic>>;

struct App {
    starting: Option<(Launch, Session, StartingGpu)>,
    size: Option<UVec2>,
    wake: Wake,
    running: Option<(Screen, Workbench)>,
    failure: Option<Diagnostic>,
}

impl App {
    fn start(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Diagnostic> {
        let Some((launch, session, gpu)) = self.starting.take() else { return Ok(()) };
        let size =
            self.size.map_or(Size::from(LogicalSize::new(1280, 720)), |size| PhysicalSize::new(size.x, size.y).into());
        let window =
            event_loop.create_window(Window::default_attributes().with_title("shadelab").with_inner_size(size));
        let gpu = gpu.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        let screen = Screen::new(Arc::new(window.map_err(unavailable)?), gpu, self.wake.clone())?;
        let workbench = Workbench::new(&launch, session, screen.gpu.clone(), screen.format(), self.wake.clone());
        screen.window.request_redraw();
        self.running = Some((screen, workbench));
        Ok(())
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Diagnostic> {
        if let Some((lost, mut workbench)) = self.running.take_if(|(screen, _)| screen.gpu.is_lost()) {
            let screen = lost.renewed(self.wake.clone())?;
            workbench.move_to(screen.gpu.clone(), screen.format());
            self.running = Some((screen, workbench));
        }
        let Some((screen, workbench)) = &mut self.running else { return Ok(()) };
        let delay = screen.draw(workbench);
        if workbench.has_quit() {
            event_loop.exit();
        }
        let delay = if screen.gpu.is_lost() { Duration::ZERO } else { delay };
        if delay.is_zero() {
            screen.window.request_redraw();
        }
        let next = Instant::now().checked_add(delay).filter(|_| !delay.is_zero());
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn request_redraw(&self) {
        self.running.iter().for_each(|(screen, _)| screen.window.request_redraw());
    }

    fn stop_if(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Diagnostic>) {
        if let Err(error) = outcome {
            self.failure = Some(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let started = self.start(event_loop);
        self.stop_if(event_loop, started);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (&event, &mut self.running) {
            (WindowEvent::RedrawRequested, _) => {
                let drawn = self.redraw(event_loop);
                self.stop_if(event_loop, drawn);
            }
            (WindowEvent::CloseRequested, Some((screen, workbench))) => {
                // Answered here, since a minimised window may get no frame.
                workbench.quit();
                if workbench.has_quit() {
                    return event_loop.exit();
                }
                screen.window.set_minimized(false);
                screen.window.request_redraw();
            }
            (_, Some((screen, _))) => screen.take(&event),
            (_, None) => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still connected.
        self.running = None;
    }
}
