//! What the user should know about a run.

use regretless_data::{Batches, Message};

/// Warnings, with their settings marked and also in the library's words.
#[derive(Debug, Default)]
pub(crate) struct Warnings {
    pub(crate) messages: Vec<Message>,
    pub(crate) texts: Vec<String>,
}

impl Warnings {
    /// What a pass has to say so far.
    pub(crate) fn of(pass: &dyn Batches) -> Self {
        let mut warnings = Self::default();
        pass.warning_messages().iter().for_each(|message| warnings.push(message.marked()));
        if let Some(first) = pass.first_skipped().map(regretless_data::Error::message) {
            let (count, first) = (pass.skipped(), first.marked());
            warnings.push(format!("bad rows skipped: {count}; the first: {first}"));
        }
        warnings
    }

    pub(crate) fn push(&mut self, marked: impl Into<String>) {
        let message = Message::new(marked);
        self.texts.push(message.to_string());
        self.messages.push(message);
    }
}
