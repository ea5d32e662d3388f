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
        ("quotes", Some("false")) => ("no-quotes", None),
        ("intercept", Some("free")) => ("free-intercept", None),
        ("intercept", Some("none")) => ("no-intercept", None),
        ("decimal_comma" | "header", Some("true")) => (setting, None),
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
