//! Runs work on another thread, so that a hang or a panic in it still leaves time to answer.

use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use crate::effect::Unreadable;
use crate::guard::STACK_BYTES;

/// Hosts are told to wait 15 s, and let the command run if we take longer.
const TIME_IN_ALL: Duration = Duration::from_secs(12);

/// What the work gets even if the payload came at the last moment.
const LEAST_TIME: Duration = Duration::from_secs(2);

/// When the hook began to wait for its payload. A command that reads none has all the time for each piece of work.
static HOOK_STARTED: OnceLock<Instant> = OnceLock::new();

/// The time that the hook has left. The first call starts its clock.
pub fn time_left() -> Duration {
    TIME_IN_ALL.saturating_sub(HOOK_STARTED.get_or_init(Instant::now).elapsed())
}

pub struct Worker<T> {
    results: Receiver<T>,
    deadline: Instant,
}

impl<T: Send + 'static> Worker<T> {
    /// The thread is never joined: if it hangs, the process ends without it.
    pub fn start(work: impl FnOnce(&Sender<T>) + Send + 'static) -> Self {
        Self::within(HOOK_STARTED.get().map_or(TIME_IN_ALL, |_| time_left().max(LEAST_TIME)), work)
    }

    fn within(time: Duration, work: impl FnOnce(&Sender<T>) + Send + 'static) -> Self {
        let (sender, results) = mpsc::channel();
        // If the thread cannot start, the sender is dropped, which reads as a panic.
        drop(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&sender)));
        Self { results, deadline: Instant::now() + time }
    }

    pub fn result(&self) -> Result<T, Unreadable> {
        self.results.recv_timeout(self.deadline.saturating_duration_since(Instant::now())).map_err(|error| {
            match error {
                RecvTimeoutError::Timeout => Unreadable::OutOfTime,
                RecvTimeoutError::Disconnected => Unreadable::Panic,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hang_and_a_panic_are_told_apart() {
        let (_held, never) = mpsc::channel::<()>();
        let hung = Worker::<()>::within(Duration::from_millis(10), move |_| never.recv().unwrap_or(()));
        assert_eq!(hung.result(), Err(Unreadable::OutOfTime));
        assert_eq!(Worker::<()>::start(|_| panic!("on purpose")).result(), Err(Unreadable::Panic));
    }
}
