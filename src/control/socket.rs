//! The local socket by which a scene's running instance is found. Only this user can open it.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
};

use anyhow::{Context, bail};
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream, prelude::*};
use serde_json::{Value, json};

use super::{
    Command,
    address::{Address, scene_key},
};
use crate::{Error, limits};

/// A command that waits for its answer.
pub struct IncomingCommand {
    pub command: Command,
    answer: mpsc::Sender<Value>,
    is_sent: mpsc::Receiver<()>,
}

impl IncomingCommand {
    pub fn reply(self, result: anyhow::Result<Value>) {
        let _ = self.answer.send(result.map_or_else(
            |error| refusal(&error),
            |result| json!({"ok": true, "result": result}),
        ));
        if self.command == (Command::Quit {}) {
            let _ = self.is_sent.recv_timeout(std::time::Duration::from_secs(1));
        }
    }
}

fn refusal(error: &anyhow::Error) -> Value {
    let diagnostics = if let Some(Error::Scene(found)) = error.downcast_ref() {
        found.iter().map(|found| found.to_json()).collect()
    } else {
        Vec::new()
    };
    json!({"ok": false, "error": super::describe(error, false), "diagnostics": diagnostics})
}

/// Wakes the thread that runs the commands.
type Wake = Arc<dyn Fn() + Send + Sync>;

/// Gathers the commands of all connections.
pub struct Server {
    pub requests: mpsc::Receiver<IncomingCommand>,
    sender: mpsc::Sender<IncomingCommand>,
    wake: Wake,
    listener: Option<Listener>,
}

impl Server {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, requests) = mpsc::channel();
        Self {
            requests,
            sender,
            wake: Arc::new(wake),
            listener: None,
        }
    }

    pub fn is_listening(&self) -> bool {
        self.listener.is_some()
    }

    /// Takes new connections for this scene, and for no other. Those that are open stay so.
    /// Returns the socket's path, or `None` if another instance is running the scene.
    pub fn listen(&mut self, scene_key: &str) -> anyhow::Result<Option<&Path>> {
        self.listener = None;
        self.listener = Listener::start(
            Address::of(scene_key)?,
            self.sender.clone(),
            self.wake.clone(),
        )?;
        Ok(self
            .listener
            .as_ref()
            .map(|listener| listener.socket.as_path()))
    }
}

struct Listener {
    socket: PathBuf,
    is_closed: Arc<AtomicBool>,
    /// The system releases it however the program ends, so a crash blocks nothing.
    _lock: File,
}

impl Listener {
    fn start(
        address: Address,
        requests: mpsc::Sender<IncomingCommand>,
        wake: Wake,
    ) -> anyhow::Result<Option<Self>> {
        let lock = File::create(&address.lock)?;
        if lock.try_lock().is_err() {
            return Ok(None);
        }
        let _ = fs::remove_file(&address.socket);
        // The thread may end late, and must not then remove the socket of the next instance.
        let options = ListenerOptions::new()
            .name(address.socket.clone().to_fs_name::<GenericFilePath>()?)
            .reclaim_name(false);
        #[cfg(windows)]
        let options = for_owner_alone(options)?;
        let listener = options
            .create_sync()
            .context("cannot open the control socket")?;
        let is_closed = Arc::new(AtomicBool::new(false));
        let must_end = is_closed.clone();
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !must_end.load(Ordering::Relaxed))
            {
                let requests = requests.clone();
                let wake = wake.clone();
                thread::spawn(move || converse(&stream, &requests, &*wake));
            }
        });
        Ok(Some(Self {
            socket: address.socket,
            is_closed,
            _lock: lock,
        }))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::Relaxed);
        // Only a connection ends the thread's wait.
        let _ = connect(&self.socket);
        let _ = fs::remove_file(&self.socket);
    }
}

/// By default, every user may open a named pipe for reading.
#[cfg(windows)]
fn for_owner_alone(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
    use interprocess::os::windows::{
        local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor,
    };
    // A protected list of rights (`D:P`) with one entry, which allows (`A`) everything (`GA`) to
    // the owner (`OW`).
    let rights = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    Ok(options.security_descriptor(rights))
}

fn connect(socket: &Path) -> io::Result<Stream> {
    Stream::connect(socket.to_fs_name::<GenericFilePath>()?)
}

/// Answers each line with one line, until the other side goes.
fn converse(
    mut stream: &Stream,
    requests: &mpsc::Sender<IncomingCommand>,
    wake: impl Fn(),
) -> Option<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let mut line = Vec::new();
        reader
            .by_ref()
            .take(limits::TEXT_BYTES as u64)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&length| length > 0)?;
        let (answer, answered) = mpsc::channel();
        let (sent, is_sent) = mpsc::channel();
        let reply = match serde_json::from_slice(&line) {
            _ if line.len() == limits::TEXT_BYTES => {
                reader.skip_until(b'\n').ok()?;
                refusal(&anyhow::anyhow!(
                    "a command is over the limit of {} MiB",
                    limits::TEXT_BYTES >> 20
                ))
            }
            _ if line.trim_ascii().is_empty() => continue,
            Err(error) => refusal(&anyhow::anyhow!("this is not a command: {error}")),
            Ok(command) => {
                requests
                    .send(IncomingCommand {
                        command,
                        answer,
                        is_sent,
                    })
                    .ok()?;
                wake();
                answered.recv().ok()?
            }
        };
        stream.write_all(format!("{reply}\n").as_bytes()).ok()?;
        let _ = sent.send(());
    }
}

/// Sends one command to the instance that is running `scene`, and returns its whole reply.
pub fn send(scene: &Path, command: &Command) -> anyhow::Result<Value> {
    let Ok(mut stream) = connect(&Address::of(&scene_key(scene)?)?.socket) else {
        bail!(
            "no fxrun is running {0}; start one with `fxrun {0}`",
            scene.display()
        );
    };
    stream.write_all(format!("{}\n", serde_json::to_string(command)?).as_bytes())?;
    let line = BufReader::new(stream)
        .lines()
        .next()
        .context("fxrun ended before it answered")??;
    Ok(serde_json::from_str(&line)?)
}
