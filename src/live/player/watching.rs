//! The player's methods for hot reload.

use super::Player;
use crate::{
    Error,
    live::watch::{Watch, Watcher},
};

impl Player {
    /// Watches the scene's file and all that it uses. `wake` is called, on another thread, whenever
    /// [`Self::poll`] has something to do; a game that polls every frame can pass `|| {}`.
    pub fn watch(&mut self, how: Watch, wake: impl Fn() + Send + 'static) -> Result<(), Error> {
        let watcher = Watcher::start(how, wake).map_err(|cause| Error::File {
            action: "watch",
            path: self.document.loader.path.clone(),
            cause,
        })?;
        self.watcher = Some(watcher);
        self.watch_files();
        Ok(())
    }

    /// Reloads if a watched file has changed, and says how that went. After a failure the last good
    /// scene goes on running.
    pub fn poll(&mut self) -> Option<Result<(), Error>> {
        let watcher = self.watcher.as_mut()?;
        let news = watcher.take_news()?;
        // A file that does not load may be only half saved, so that waits until the news settle.
        if self.document.loader.assets.changed() {
            watcher.is_error_reported = news.is_settled;
            let outcome = self.reload();
            return (outcome.is_ok() || news.is_settled).then_some(outcome);
        }
        let is_error_due = news.is_settled && !watcher.is_error_reported;
        watcher.is_error_reported |= news.is_settled;
        self.watch_files();
        let error = self.error.clone().filter(|_| is_error_due)?;
        Some(Err(error.into()))
    }

    /// Whether [`Self::poll`] has anything to look at.
    pub(crate) fn has_news_from_disk(&self) -> bool {
        self.watcher.as_ref().is_some_and(Watcher::has_news)
    }
}
