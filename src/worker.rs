//! One thread for the whole process, which does the slow work that a frame must never wait for.

use std::sync::{
    Arc, LazyLock, Weak,
    mpsc::{self, Sender},
};

type Task = Box<dyn FnOnce() + Send>;

/// Where a platform has no threads, as a browser has none, nothing listens to this.
static TASKS: LazyLock<Sender<Task>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::channel::<Task>();
    let work = move || receiver.into_iter().for_each(|task| task());
    let _ = std::thread::Builder::new().name("fxrun".into()).spawn(work);
    sender
});

/// Starts the thread, so that no frame has to.
pub fn start() {
    LazyLock::force(&TASKS);
}

/// A task that has been handed to the worker.
pub struct Ticket(Weak<()>);

impl Ticket {
    /// Also true of a task that will never run, for want of a thread.
    pub fn is_done(&self) -> bool {
        self.0.strong_count() == 0
    }
}

/// The task must be one that can be done without.
pub fn run(task: impl FnOnce() + Send + 'static) -> Ticket {
    let while_running = Arc::new(());
    let ticket = Arc::downgrade(&while_running);
    let _ = TASKS.send(Box::new(move || {
        task();
        drop(while_running);
    }));
    Ticket(ticket)
}
