//! The settings that are in use, as a list.

use std::fmt;

use regretless_data::{Labels, Message};

use super::{Intercept, Settings};

/// A setting that is in use.
#[derive(PartialEq)]
pub(crate) struct Listed {
    /// How a [`Message`] marks it.
    pub(crate) mark: &'static str,
    flag: &'static str,
    pub(crate) value: String,
}

/// The marked text of a [`Message`].
impl fmt::Display for Listed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.value.is_empty() { "" } else { " " };
        write!(formatter, "⟦{}⟧{space}{}", self.mark, Message::escape(&self.value))
    }
}

impl Settings {
    /// Each setting that is in use, as its flag and its value. A switch has an empty value.
    ///
    /// ```
    /// let settings = regretless_models::Settings::new().with_l1(0.5);
    /// assert_eq!(settings.flags()[2], ("--l1", "0.5".to_owned()));
    /// ```
    pub fn flags(&self) -> Vec<(&'static str, String)> {
        self.listed().into_iter().map(|it| (it.flag, it.value)).collect()
    }

    /// Each setting that is in use.
    pub(crate) fn listed(&self) -> Vec<Listed> {
        fn shown(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let switch = |on: bool| on.then(String::new);
        let list = |items: &[String]| {
            let mut items = items.to_vec();
            items.sort();
            (!items.is_empty()).then(|| items.join(","))
        };
        let layout = &self.layout;
        let crossed =
            layout.column_crosses().iter().map(|cross| columns(cross).unwrap_or_default());
        let crossed = crossed.map(|cross| ("column_crosses", "--cross-columns", Some(cross)));
        let positive = match layout.labels() {
            Labels::Positive(label) => Some(label),
            _ => None,
        };
        [
            ("loss", "--loss", Some(self.loss_name())),
            ("method", "--method", shown(Some(self.method))),
            ("step", "--step", shown(self.step)),
            ("offset", "--offset", shown(self.offset)),
            ("exponent", "--exponent", shown(self.exponent)),
            ("l1", "--l1", shown((self.l1 != 0.0).then_some(self.l1))),
            ("l2", "--l2", shown((self.l2 != 0.0).then_some(self.l2))),
            ("per_row_penalty", "--per-row", switch(self.per_row)),
            ("set", "--set", shown(self.set.as_ref())),
            ("dimension", "--dim", shown(self.features)),
            ("implicit", "--implicit", switch(self.implicit)),
            ("optimistic", "--optimistic", switch(self.optimistic)),
            ("drift", "--drift", switch(self.drift)),
            ("delay", "--delay", shown((self.delay > 0).then_some(self.delay))),
            ("interval", "--interval", shown(self.interval)),
            ("class_weights", "--class-weight", shown(self.class_weights.as_ref())),
            ("intercept none", "--no-intercept", switch(self.intercept == Intercept::None)),
            ("intercept free", "--free-intercept", switch(self.intercept == Intercept::Free)),
            ("positive", "--positive", shown(positive)),
            ("label_column", "--label", shown(layout.label_column())),
            ("weight_column", "--weight", shown(layout.weight_column())),
            ("ignored", "--ignore", list(layout.ignored())),
            ("categorical", "--categorical", list(layout.categorical())),
            ("missing", "--missing", shown(layout.missing())),
            (
                "missing_values",
                "--missing-values",
                layout.missing_values().map(|it| list(it).unwrap_or("\"\"".into())),
            ),
            ("quotes false", "--no-quotes", switch(layout.quotes() == Some(false))),
            ("bits", "--bits", shown(layout.bits())),
            ("crosses", "--cross", list(layout.crosses())),
            ("texts", "--text", columns(layout.texts())),
            ("ngrams", "--ngrams", shown(layout.ngrams())),
            ("dates", "--date", columns(layout.dates())),
            ("day_first true", "--day-first", switch(layout.day_first() == Some(true))),
            ("day_first false", "--month-first", switch(layout.day_first() == Some(false))),
            ("curves", "--curve", columns(layout.curves())),
            ("expand", "--expand", switch(layout.expand())),
            ("trees", "--trees", switch(layout.trees())),
            ("delimiter", "--delimiter", shown(layout.delimiter().map(char::escape_default))),
            ("decimal_comma true", "--decimal-comma", switch(layout.decimal_comma() == Some(true))),
            (
                "decimal_comma false",
                "--decimal-point",
                switch(layout.decimal_comma() == Some(false)),
            ),
            ("header true", "--header", switch(layout.header() == Some(true))),
            ("header false", "--no-header", switch(layout.header() == Some(false))),
        ]
        .into_iter()
        .chain(crossed)
        .filter_map(|(mark, flag, value)| Some(Listed { mark, flag, value: value? }))
        .collect()
    }
}

/// Names between commas, in order. One that holds a comma is in double quotes.
fn columns(names: &[String]) -> Option<String> {
    let quoted =
        |name: &String| if name.contains(',') { format!("\"{name}\"") } else { name.clone() };
    let mut names: Vec<_> = names.iter().map(quoted).collect();
    names.sort();
    (!names.is_empty()).then(|| names.join(","))
}
