//! The library's messages, with flags in place of settings.

use regretless::data::Message;

/// `message` as a user of the command line would put it.
pub(crate) fn spelled(message: &Message) -> String {
    message.spell(flag)
}

/// Most flags are their setting's name. The others are listed.
fn flag(setting: &str, value: Option<&str>) -> String {
    let (name, value) = match (setting, value) {
        ("crosses", _) => ("cross", value),
        ("dimension", _) => ("dim", value),
        ("id_column", _) => ("id", value),
        ("ignored", _) => ("ignore", value),
        ("label_column", _) => ("label", value),
        ("per_row_penalty", _) => ("per-row", value),
        ("validation", _) => ("validate", value),
        ("weight_column", _) => ("weight", value),
        ("decimal_comma", Some("false")) => ("decimal-point", None),
        ("header", Some("false")) => ("no-header", None),
        ("intercept", Some("free")) => ("free-intercept", None),
        ("intercept", Some("none")) => ("no-intercept", None),
        ("decimal_comma" | "header", Some("true")) => (setting, None),
        other => other,
    };
    let flag = format!("--{}", name.replace('_', "-"));
    value.map_or_else(|| flag.clone(), |value| format!("{flag} {value}"))
}
