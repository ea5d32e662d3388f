//! Settings as the command line spells them.

use regretless_data::Labels;

use super::{Intercept, Settings};

impl Settings {
    /// Each setting that is in use, as its flag and its value. A switch has an empty value.
    ///
    /// ```
    /// let settings = regretless_models::Settings::new().with_l1(0.5);
    /// assert_eq!(settings.flags()[2], ("--l1", "0.5".to_owned()));
    /// ```
    pub fn flags(&self) -> Vec<(&'static str, String)> {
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
        let positive = match layout.labels() {
            Labels::Positive(label) => Some(label),
            _ => None,
        };
        [
            ("--loss", shown(Some(self.loss))),
            ("--method", shown(Some(self.method))),
            ("--step", shown(self.step)),
            ("--offset", shown(self.offset)),
            ("--exponent", shown(self.exponent)),
            ("--l1", shown((self.l1 != 0.0).then_some(self.l1))),
            ("--l2", shown((self.l2 != 0.0).then_some(self.l2))),
            ("--per-row", switch(self.per_row)),
            ("--set", shown(self.set.as_ref())),
            ("--dim", shown(self.features)),
            ("--implicit", switch(self.implicit)),
            ("--optimistic", switch(self.optimistic)),
            ("--no-intercept", switch(self.intercept == Intercept::None)),
            ("--free-intercept", switch(self.intercept == Intercept::Free)),
            ("--positive", shown(positive)),
            ("--label", shown(layout.label_column())),
            ("--weight", shown(layout.weight_column())),
            ("--ignore", list(layout.ignored())),
            ("--categorical", list(layout.categorical())),
            ("--bits", shown(layout.bits())),
            ("--cross", list(layout.crosses())),
            ("--delimiter", shown(layout.delimiter().map(char::escape_default))),
            ("--decimal-comma", switch(layout.decimal_comma() == Some(true))),
            ("--decimal-point", switch(layout.decimal_comma() == Some(false))),
            ("--header", switch(layout.header() == Some(true))),
            ("--no-header", switch(layout.header() == Some(false))),
        ]
        .into_iter()
        .filter_map(|(flag, value)| Some((flag, value?)))
        .collect()
    }
}
