//! Keeps glslang in child processes, so that a crash or a hang in it costs one message and not the window.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};

use naga::ShaderStage;

use super::glslang;
use crate::diagnostic::Diagnostic;
use crate::shader::limits;

pub const ARGUMENT: &str = "--glslang-worker";
const OUT_OF_TIME: i32 = 3;

/// SPIR-V, or glslang's log.
pub type Answer = Result<Vec<u32>, String>;

/// There are as many as there have been callers at once, so that none waits for another.
pub struct Workers {
    program: PathBuf,
    idle: Mutex<Vec<Worker>>,
}

struct Worker(Child);

impl Workers {
    pub fn new(program: PathBuf) -> Self {
        Self { program, idle: Mutex::default() }
    }

    pub fn compile(&self, stage: ShaderStage, text: &str) -> Result<Answer, Diagnostic> {
        let ask = |mut worker: Worker| match worker.ask(stage, text) {
            Ok(answer) => Ok((worker, answer)),
            Err(_) => Err(worker.cause_of_death()),
        };
        let used = self.idle().pop();
        // An earlier shader may have damaged a worker that has been used, so only a new one's crash counts.
        let (worker, answer) = match used.map(ask) {
            Some(Ok(done)) => done,
            Some(Err(Death::OutOfTime)) => return Err(Death::OutOfTime.explain()),
            Some(Err(Death::Crash)) | None => ask(self.start().map_err(|error| {
                Diagnostic::error(format!("cannot start the GLSL compiler, {}: {error}", self.program.display()))
            })?)
            .map_err(Death::explain)?,
        };
        self.idle().push(worker);
        Ok(answer)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self) -> io::Result<Worker> {
        let mut command = Command::new(&self.program);
        command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        command.spawn().map(Worker)
    }
}

impl Worker {
    fn ask(&mut self, stage: ShaderStage, text: &str) -> io::Result<Answer> {
        let (input, output) = self.0.stdin.as_mut().zip(self.0.stdout.as_mut()).ok_or(io::ErrorKind::BrokenPipe)?;
        send(input, stage == ShaderStage::Vertex, text.as_bytes())?;
        Ok(match receive(output)? {
            (true, words) => Ok(bytemuck::pod_collect_to_vec(&words)),
            (false, log) => Err(String::from_utf8_lossy(&log).into_owned()),
        })
    }

    fn cause_of_death(&mut self) -> Death {
        match self.0.wait().ok().and_then(|status| status.code()) {
            Some(OUT_OF_TIME) => Death::OutOfTime,
            _ => Death::Crash,
        }
    }
}

enum Death {
    OutOfTime,
    Crash,
}

impl Death {
    fn explain(self) -> Diagnostic {
        match self {
            Self::OutOfTime => Diagnostic::error(format!(
                "the GLSL compiler took more than {} seconds",
                limits::GLSLANG_TIME.as_secs()
            ))
            .help("look for a huge array or a very long expression"),
            Self::Crash => Diagnostic::error("the GLSL compiler crashed on this shader").help("look at your last edit"),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A message is a flag, a length and that many bytes.
fn send(to: &mut impl Write, flag: bool, bytes: &[u8]) -> io::Result<()> {
    to.write_all(&[&[u8::from(flag)][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat())?;
    to.flush()
}

fn receive(from: &mut impl Read) -> io::Result<(bool, Vec<u8>)> {
    let mut head = [0; 5];
    from.read_exact(&mut head)?;
    let [flag, length @ ..] = head;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    from.read_exact(&mut bytes)?;
    Ok((flag != 0, bytes))
}

/// The child process's whole life: answers on standard output until standard input closes.
pub fn serve_glslang() {
    let (busy, changes) = mpsc::channel();
    let serve = move || -> io::Result<()> {
        loop {
            let (is_vertex, text) = receive(&mut io::stdin().lock())?;
            let stage = if is_vertex { ShaderStage::Vertex } else { ShaderStage::Fragment };
            _ = busy.send(());
            let answer = glslang::compile(stage, &String::from_utf8_lossy(&text));
            _ = busy.send(());
            let bytes = answer.as_ref().map_or_else(|log| log.as_bytes(), |words| bytemuck::cast_slice(words));
            send(&mut io::stdout().lock(), answer.is_ok(), bytes)?;
        }
    };
    _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(serve);
    while changes.recv().is_ok() {
        if changes.recv_timeout(limits::GLSLANG_TIME) == Err(RecvTimeoutError::Timeout) {
            std::process::exit(OUT_OF_TIME);
        }
    }
}
