//! Catches the GPU's refusals while they can still be survived, without ever waiting for them.
//!
//! An object that could not be made is invalid, and spoils the encoder that it is used with. A
//! native driver says so at once. A browser says so later, when only reporting it is left.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use parking_lot::Mutex;
use wgpu::ErrorFilter;

use crate::limits;

/// Growth by less than this is not worth a trial.
const SMALL_BYTES: u64 = 256 << 20;

trait Answer: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend {}

impl<T: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend> Answer for T {}

type PendingAnswer = Pin<Box<dyn Answer>>;

/// The error scopes that have not been answered yet. Clones share them.
#[derive(Clone, Default)]
pub struct LateErrors(Arc<Mutex<Vec<PendingAnswer>>>);

impl LateErrors {
    /// Runs `action`, and fails if the device reports an error of these kinds at once.
    pub fn catching<T>(
        &self,
        device: &wgpu::Device,
        kinds: &[ErrorFilter],
        action: impl FnOnce() -> T,
    ) -> Result<T, wgpu::Error> {
        let scopes: Vec<_> = kinds
            .iter()
            .map(|&kind| device.push_error_scope(kind))
            .collect();
        let result = action();
        let mut first_error = None;
        for scope in scopes.into_iter().rev() {
            let error = self.ask(Box::pin(scope.pop()));
            first_error = first_error.or(error);
        }
        first_error.map_or(Ok(result), Err)
    }

    /// An error that has been reported since its action.
    pub fn take(&self) -> Option<wgpu::Error> {
        let waiting = std::mem::take(&mut *self.0.lock());
        let mut first_error = None;
        for answer in waiting {
            let error = self.ask(answer);
            first_error = first_error.or(error);
        }
        first_error
    }

    /// Keeps an answer that has not come yet for [`Self::take`].
    fn ask(&self, mut answer: PendingAnswer) -> Option<wgpu::Error> {
        let mut context = Context::from_waker(Waker::noop());
        match answer.as_mut().poll(&mut context) {
            Poll::Ready(error) => error,
            Poll::Pending => {
                let mut waiting = self.0.lock();
                waiting.push(answer);
                None
            }
        }
    }
}

/// What `make` creates, or `None` if the GPU says at once that it has no memory for it.
pub fn allocating<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> Option<T> {
    // A view of a texture that could not be made is an error of the second kind.
    let kinds = [ErrorFilter::OutOfMemory, ErrorFilter::Validation];
    LateErrors::default().catching(device, &kinds, make).ok()
}

/// Whether the GPU can give this many more bytes. wgpu does not say how much it has, so it is asked
/// for them, and has them back unused.
pub fn has_room(device: &wgpu::Device, bytes: u64) -> bool {
    if bytes < SMALL_BYTES {
        return true;
    }
    let descriptor = wgpu::BufferDescriptor {
        label: Some("trial"),
        size: limits::BINDING_BYTES,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    };
    let buffers: Option<Vec<_>> = (0..bytes.div_ceil(descriptor.size))
        .map(|_| allocating(device, || device.create_buffer(&descriptor)))
        .collect();
    buffers.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_comes_late_is_not_waited_for_and_not_lost() {
        let mut polls = 0;
        let answer = std::future::poll_fn(move |_| {
            polls += 1;
            if polls < 3 {
                return Poll::Pending;
            }
            Poll::Ready(Some(wgpu::Error::OutOfMemory {
                source: "no room".into(),
            }))
        });
        let late = LateErrors::default();
        assert!(late.ask(Box::pin(answer)).is_none());
        assert!(late.take().is_none());
        assert!(late.take().is_some());
        assert!(late.take().is_none(), "it was reported twice");
    }
}
