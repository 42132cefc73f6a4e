//! The edit loop: watch, rebuild off the UI thread, and swap whole or keep the last good one.

mod clock;
mod history;
mod rebuild;
mod session;
mod watch;

use std::sync::Arc;

pub use clock::Clock;
pub use session::{Reload, Session};

/// Called from another thread when there is something new to show.
pub type Wake = Arc<dyn Fn() + Send + Sync>;
