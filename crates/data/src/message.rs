//! Text that names settings, for each front end to spell in its own way.

use std::fmt;

const OPEN: char = '⟦';
const CLOSE: char = '⟧';

/// The text of an error or a warning, with the settings that it names marked.
///
/// A mark is `⟦name⟧` or `⟦name value⟧`, where the name is that of the builder's method without its
/// `with_`. A message prints in the library's words, and a front end may spell it in its own.
///
/// ```
/// use regretless_data::Message;
///
/// let column = Message::escape("⟦a⟧");
/// let message = Message::new(format!("{column}: lower ⟦step⟧, or try ⟦loss squared⟧"));
/// assert_eq!(message.to_string(), "⟦a⟧: lower `step`, or try `loss = squared`");
///
/// let shouted = message.spell(|name, value| value.unwrap_or(name).to_uppercase());
/// assert_eq!(shouted, "⟦a⟧: lower STEP, or try SQUARED");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message(String);

impl Message {
    /// The message whose text is `marked`. Users' text in it must go through [`Self::escape`].
    pub fn new(marked: impl Into<String>) -> Self {
        Self(marked.into())
    }

    /// `text`, written so that no part of it is taken for a mark.
    pub fn escape(text: impl fmt::Display) -> String {
        text.to_string().replace(OPEN, "⟦⟦")
    }

    /// The text with its marks, to be made a part of a longer message.
    pub fn marked(&self) -> &str {
        &self.0
    }

    /// The text, with `setting(name, value)` in place of each mark.
    pub fn spell(&self, mut setting: impl FnMut(&str, Option<&str>) -> String) -> String {
        let (mut text, mut rest) = (String::new(), self.marked());
        while let Some((before, after)) = rest.split_once(OPEN) {
            text.push_str(before);
            if let Some((mark, after)) =
                after.split_once(CLOSE).filter(|_| !after.starts_with(OPEN))
            {
                let (name, value) = mark.split_once(' ').unzip();
                text.push_str(&setting(name.unwrap_or(mark), value));
                rest = after;
            } else {
                text.push(OPEN);
                rest = after.strip_prefix(OPEN).unwrap_or(after);
            }
        }
        text + rest
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spell(|name, value| match value {
            Some(value) => format!("`{name} = {value}`"),
            None => format!("`{name}`"),
        }))
    }
}
