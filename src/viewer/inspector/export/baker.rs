//! Runs `fxrun render` on another thread, so that the window goes on.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    thread::JoinHandle,
};

use clap::Parser;

use crate::{
    Error, Gpu, Offscreen, Player,
    control::{RenderChoices, describe},
    export::{self, Bake, Monitor},
    scene::path::Edit,
};

#[derive(clap::Parser)]
struct RenderArguments {
    #[command(flatten)]
    bake: Bake,
}

/// A scene that has yet to be loaded, and what `render` is told about it.
pub struct Order {
    pub player: Player,
    pub assignments: Vec<String>,
    pub arguments: Vec<String>,
    pub rendering: RenderChoices,
}

/// A bake that is waiting or running. Dropping it cancels it.
pub struct Job<T> {
    pub monitor: Arc<Monitor>,
    outcome: mpsc::Receiver<Result<T, String>>,
}

impl<T> Job<T> {
    /// `None` until it is over.
    pub fn outcome(&self) -> Option<Result<T, String>> {
        match self.outcome.try_recv() {
            Err(mpsc::TryRecvError::Empty) => None,
            over => Some(over.unwrap_or(Err("the export has crashed".into()))),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.monitor.cancel();
    }
}

type Task = Box<dyn FnOnce(&mut Option<Offscreen>) + Send>;

/// One bake at a time, on a device of its own. Its jobs must be dropped before it is.
#[derive(Default)]
pub struct Baker(Option<(mpsc::Sender<Task>, JoinHandle<()>)>);

impl Baker {
    /// `finish` is given the files that were written.
    pub fn start<T: Send + 'static>(
        &mut self,
        order: Order,
        finish: impl FnOnce(Vec<PathBuf>) -> anyhow::Result<T> + Send + 'static,
    ) -> Job<T> {
        let monitor = Arc::new(Monitor::watched());
        let (sender, outcome) = mpsc::channel();
        let followed = monitor.clone();
        let task = move |offscreen: &mut Option<Offscreen>| {
            let baked = bake(offscreen, order, followed).and_then(finish);
            let _ = sender.send(baked.map_err(|error| describe(&error, false)));
        };
        let (tasks, _) = self.0.get_or_insert_with(|| {
            let (tasks, waiting) = mpsc::channel::<Task>();
            let thread = std::thread::spawn(move || {
                let mut offscreen = None;
                waiting.into_iter().for_each(|task| task(&mut offscreen));
            });
            (tasks, thread)
        });
        // If the thread has crashed, the job says so.
        let _ = tasks.send(Box::new(task));
        Job { monitor, outcome }
    }
}

/// Waits, so that no temporary file is left.
impl Drop for Baker {
    fn drop(&mut self) {
        if let Some((tasks, thread)) = self.0.take() {
            drop(tasks);
            let _ = thread.join();
        }
    }
}

fn bake(
    offscreen: &mut Option<Offscreen>,
    order: Order,
    monitor: Arc<Monitor>,
) -> anyhow::Result<Vec<PathBuf>> {
    anyhow::ensure!(!monitor.is_cancelled(), "cancelled");
    let line = ["render".into()].into_iter().chain(order.arguments);
    let mut options = RenderArguments::try_parse_from::<_, String>(line)?.bake;
    options.monitor = monitor;
    let mut player = order.player;
    for assignment in &order.assignments {
        let edit = Edit::parse(assignment, "--set").map_err(Error::from)?;
        player.document.overrides.push(edit);
    }
    player.reload()?;
    let offscreen = match offscreen {
        Some(offscreen) => offscreen,
        None => offscreen.insert(Offscreen::new(Gpu::headless()?)),
    };
    order.rendering.apply_to(&mut offscreen.renderer);
    let written = export::bake(offscreen, &mut player, &options);
    offscreen.rest();
    written
}
