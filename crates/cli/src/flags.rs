//! The library's messages, with flags in place of settings.

use regretless::data::Message;
use regretless::models::{Model, Settings};

/// `message` as a user of the command line would put it.
pub(crate) fn spelled(message: &Message) -> String {
    message.spell(flag)
}

/// The options that give what `--expand` chose, ready to be typed, if the model was left to choose.
pub(crate) fn chosen(model: &Model) -> Option<String> {
    let is_plain = |it: char| it.is_alphanumeric() || ",._-+:/@=".contains(it);
    let typed = |(flag, value): (&str, String)| {
        let gap = if value.starts_with('-') { '=' } else { ' ' };
        let quoted = || format!("'{}'", value.replace('\'', r"'\''"));
        format!("{flag}{gap}{}", if value.chars().all(is_plain) { value.clone() } else { quoted() })
    };
    let (defaults, chosen) =
        (Settings::new().flags(), Settings::new().with_layout(model.schema().chosen()));
    let options = chosen.flags().into_iter().filter(|it| !defaults.contains(it)).map(typed);
    model.schema().layout().expand().then(|| options.collect::<Vec<_>>().join(" "))
}

/// Most flags are their setting's name. The others are listed.
pub(crate) fn flag(setting: &str, value: Option<&str>) -> String {
    let (name, value) = match (setting, value) {
        ("crosses", _) => ("cross", value),
        ("class_weights", _) => ("class-weight", value),
        ("column_crosses", _) => ("cross-columns", value),
        ("curves", _) => ("curve", value),
        ("dates", _) => ("date", value),
        ("texts", _) => ("text", value),
        ("day_first", Some("false")) => ("month-first", None),
        ("dimension", _) => ("dim", value),
        ("id_column", _) => ("id", value),
        ("ignored", _) => ("ignore", value),
        ("label_column", _) => ("label", value),
        ("per_row_penalty", _) => ("per-row", value),
        ("validation", _) => ("validate", value),
        ("weight_column", _) => ("weight", value),
        ("decimal_comma", Some("false")) => ("decimal-point", None),
        ("header", Some("false")) => ("no-header", None),
        ("quotes", Some("false")) => ("no-quotes", None),
        ("intercept", Some("free")) => ("free-intercept", None),
        ("intercept", Some("none")) => ("no-intercept", None),
        ("day_first" | "decimal_comma" | "header", Some("true")) => (setting, None),
        other => other,
    };
    let flag = format!("--{}", name.replace('_', "-"));
    value.map_or_else(|| flag.clone(), |value| format!("{flag} {value}"))
}

/// What we have in place of a flag of Vowpal Wabbit's.
pub(crate) fn in_place_of(flag: &str) -> Option<&'static str> {
    Some(match flag {
        "-b" | "--bit_precision" => "--bits",
        "-q" | "--quadratic" | "--cubic" | "--interactions" => "--cross",
        "-p" => "--predictions, or the output of predict",
        "-l" | "--learning_rate" => "--step, with a named --method",
        "-d" | "--data" => "FILE, with no flag",
        "-f" | "--final_regressor" => "--save",
        "-i" | "--initial_regressor" => "--resume, or the MODEL of predict",
        "-t" | "--testonly" => "the command predict",
        "--loss_function" => "--loss",
        "--noconstant" => "--no-intercept",
        "--oaa" => "--loss softmax",
        "--sgd" => "--method sgd",
        "--adaptive" => "--method adagrad",
        "--ftrl" => "--method ftrl-proximal",
        _ => return None,
    })
}
