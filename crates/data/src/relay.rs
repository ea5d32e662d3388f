//! Turns that threads take with one value, in the order in which they drew them.
//!
//! A thread need not wait for its turn. It can leave an errand, which the thread that ends the turn before it then
//! runs. So one that has lost its core holds up no other.

use std::sync::{
    Mutex, MutexGuard, PoisonError,
    mpsc::{self, Receiver, SyncSender, TryRecvError},
};

/// If it gives `None`, no later turn comes.
type Errand<T> = Box<dyn FnOnce(&mut T) -> Option<()> + Send>;

/// A queue of turns.
pub(crate) struct Relay<T> {
    /// The end that the last turn will pass the value to.
    last: Mutex<Receiver<Box<T>>>,
    errands: Mutex<Vec<(Link<T>, Errand<T>)>>,
}

struct Link<T> {
    previous: Receiver<Box<T>>,
    held: Option<Box<T>>,
    next: SyncSender<Box<T>>,
}

/// One turn. If it is dropped and not [ended](Self::end_with), no later one comes.
pub(crate) struct Turn<'a, T> {
    relay: &'a Relay<T>,
    link: Option<Link<T>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Relay<T> {
    pub(crate) fn new(value: T) -> Self {
        let (sender, receiver) = mpsc::sync_channel(1);
        sender.send(value.into()).ok();
        Self { last: receiver.into(), errands: Mutex::default() }
    }

    /// The turn after all those so far.
    pub(crate) fn next_turn(&self) -> Turn<'_, T> {
        let (next, last) = mpsc::sync_channel(1);
        let previous = std::mem::replace(&mut *locked(&self.last), last);
        Turn { relay: self, link: Some(Link { previous, held: None, next }) }
    }

    /// Runs the errands whose turns have come, and drops those whose turns never will.
    fn catch_up(&self) {
        loop {
            let settled = locked(&self.errands).extract_if(.., |it| it.0.is_settled()).next();
            let Some((Link { held, next, .. }, errand)) = settled else { return };
            held.and_then(|mut value| errand(&mut value).and_then(|()| next.send(value).ok()));
        }
    }
}

impl<T> Link<T> {
    fn is_settled(&mut self) -> bool {
        match self.held.take().map_or_else(|| self.previous.try_recv(), Ok) {
            Ok(value) => self.held.replace(value).is_none(),
            Err(error) => error == TryRecvError::Disconnected,
        }
    }
}

impl<T> Turn<'_, T> {
    /// Waits for the earlier turns to end.
    pub(crate) fn wait(&mut self) -> Option<&mut T> {
        let link = self.link.as_mut()?;
        link.held = link.held.take().or_else(|| link.previous.recv().ok());
        link.held.as_deref_mut()
    }

    /// Has `errand` end the turn: now if that has come, and otherwise when it does.
    pub(crate) fn end_with(mut self, errand: impl FnOnce(&mut T) -> Option<()> + Send + 'static) {
        locked(&self.relay.errands)
            .extend(self.link.take().map(|link| (link, Box::new(errand) as Errand<T>)));
    }
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        self.link = None;
        self.relay.catch_up();
    }
}

#[cfg(test)]
mod tests {
    use super::Relay;

    #[test]
    fn errands_run_in_the_order_of_their_turns_however_they_are_left() {
        for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0], [0, 2, 1]] {
            let relay = Relay::new(Vec::new());
            let mut turns = [(); 3].map(|()| Some(relay.next_turn()));
            for at in order {
                turns[at].take().unwrap().end_with(move |all| {
                    all.push(at);
                    Some(())
                });
            }
            assert_eq!(relay.next_turn().wait(), Some(&mut vec![0, 1, 2]));
        }
    }

    #[test]
    fn no_turn_follows_one_that_is_dropped_or_fails() {
        for fails in [false, true] {
            let relay = Relay::new(0);
            let [first, second, mut third] = [(); 3].map(|()| relay.next_turn());
            second.end_with(|_| unreachable!());
            if fails {
                first.end_with(|_| None)
            } else {
                drop(first)
            }
            assert_eq!(third.wait(), None);
        }
    }
}
