//! Running the binary in a folder of its own.

use std::{
    fs,
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use super::Picture;

pub const FXRUN: &str = env!("CARGO_BIN_EXE_fxrun");

pub struct Folder {
    files: tempfile::TempDir,
    pub state: tempfile::TempDir,
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A process that is killed when the test ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and(self.0.wait());
    }
}

/// Waits until `done`, and fails if that never comes.
#[track_caller]
pub fn eventually(what: &str, mut done: impl FnMut() -> bool) {
    let begun = Instant::now();
    while !done() {
        assert!(
            begun.elapsed() < Duration::from_secs(90),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn finished(command: &mut Command) -> Ran {
    let output = command.output().unwrap_or_else(|error| {
        panic!(
            "cannot run {:?}: {error}; `tools/test` installs it",
            command.get_program()
        )
    });
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran {
        status: output.status.code().unwrap_or(-1),
        out,
        err,
    }
}

impl Folder {
    /// Holds `scene.ron`.
    pub fn with_scene(ron: &str) -> Self {
        let folder = Self {
            files: tempfile::tempdir().unwrap(),
            state: tempfile::tempdir().unwrap(),
        };
        folder.write("scene.ron", ron);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> Picture {
        Picture::open(self.path(name))
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(""))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// A program with arguments that are split at spaces; `~` stands for a space within one.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .args(
                arguments
                    .split_whitespace()
                    .map(|word| word.replace('~', " ")),
            )
            .stdin(Stdio::null());
        // Journals of edits go there, and not into the home of whoever runs the tests.
        command.env("XDG_STATE_HOME", self.state.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn try_run(&self, arguments: &str) -> Ran {
        finished(&mut self.command(FXRUN, arguments))
    }

    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &str) -> Ran {
        let ran = finished(&mut self.command(program, arguments));
        assert_eq!(ran.status, 0, "{program} {arguments}\n{}", ran.err);
        ran
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Ran {
        self.tool(FXRUN, arguments)
    }

    /// What a command that must fail with status 1 says.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let ran = self.try_run(arguments);
        assert_eq!(ran.status, 1, "fxrun {arguments}\n{}", ran.err);
        ran.err
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(arguments).out).unwrap()
    }

    /// `fxrun lsp`, with pipes for its input and its output.
    pub fn start_language_server(&self) -> Running {
        let mut command = self.command(FXRUN, "lsp");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        Running(command.spawn().unwrap())
    }

    /// Starts `scene.ron` live, its messages going to `log`, and waits for its socket.
    pub fn start(&self, mut command: Command) -> Running {
        let running = Running(
            command
                .stdout(Stdio::null())
                .stderr(fs::File::create(self.path("log")).unwrap())
                .spawn()
                .unwrap(),
        );
        eventually("fxrun to start", || {
            self.try_run("ctl scene.ron get seed").status == 0
                || self.text("log").contains("control socket")
        });
        running
    }
}
