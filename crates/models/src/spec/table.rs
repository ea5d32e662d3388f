//! Every setting, once. Flags, Python's arguments, differences and the rules of resuming come from here.

use std::fmt::Display;

use regretless_data::{Labels, Layout, Missing};

use super::ChoiceKind::{self, Codes, Count, Groups, Mode, Names, Number, Switch, Text, Weights};
use super::setting::{Place, Read, Write};
use super::{Choice, ClassWeights, Intercept, RunSettings, Setting, Settings};
use crate::{Error, Result};

#[rustfmt::skip]
pub(super) const TABLE: &[Setting] = &[
    learning("loss", "--loss", Text, |it| it.task.as_ref().and(text(it.loss_name())), |it, to| it.with_loss_name(to.text())).inferred()
        .with_help("LOSS", "logistic, squared, hinge, absolute, huber:δ, quantile:τ, poisson, tweedie:P, gamma or softmax; several quantiles \
            as in quantile:0.05,0.5,0.95 [default: logistic for two classes, softmax for more, squared for a number]"),
    learning("method", "--method", Text, |it| text(it.method), |it, to| Ok(it.with_method(to.text().parse()?)))
        .with_help("METHOD", "auto, which has nothing to tune; or sgd, adagrad, adagrad-norm, adagrad-ftrl, adagrad-full, \
            ftrl-proximal, dual-averaging, strongly-convex, p-norm, eg, hedge, ada-hedge, ons, rls, constant-sgd [default: auto]"),
    learning("step", "--step", Number, |it| any(it.step), |it, to| Ok(it.with_step(to.number()))).revisable()
        .with_help("η", "The step of a named method [default: the method's own, or tuned to ⟦set⟧]"),
    learning("offset", "--offset", Number, |it| any(it.offset), |it, to| Ok(it.with_offset(to.number())))
        .with_help("δ", "The δ in a step of η/(δ + √Σg²)"),
    learning("exponent", "--exponent", Number, |it| any(it.exponent), |it, to| Ok(it.with_exponent(to.number())))
        .with_help("A", "The exponent of p-norm, above 1 and at most 2 [default: from ⟦set⟧ and the dimension]"),
    learning("l1", "--l1", Number, |it| nonzero(it.l1), |it, to| Ok(it.with_l1(to.number())))
        .with_help("λ", "Add the penalty λ·‖w‖₁, once for the whole run"),
    learning("l2", "--l2", Number, |it| nonzero(it.l2), |it, to| Ok(it.with_l2(to.number())))
        .with_help("λ", "Add the penalty λ·‖w‖²/2, once for the whole run"),
    learning("per_row_penalty", "--per-row", Switch, |it| nonzero(it.per_row), |it, to| Ok(it.with_per_row_penalty(to.is_on())))
        .with_help("", "Charge the penalty on every row instead; mirror descent requires this"),
    learning("set", "--set", Text, |it| text(it.set()?), |it, to| Ok(it.with_set(to.text().parse()?)))
        .with_help("SET", "Keep the weights in a set, and certify the run: l1:10, l1.5:3, l2:1, linf:0.5 or simplex"),
    learning("dimension", "--dim", Count, |it| any(Some(it.dimension? as u64)), |it, to| Ok(it.with_dimension(to.size())))
        .with_help("D", "The number of features, for a method that needs it [default: read the rows once to count]"),
    learning("implicit", "--implicit", Switch, |it| nonzero(it.implicit), |it, to| Ok(it.with_implicit(to.is_on())))
        .with_help("", "Step on the loss itself rather than its tangent, so that no step overshoots"),
    learning("optimistic", "--optimistic", Switch, |it| nonzero(it.optimistic), |it, to| Ok(it.with_optimistic(to.is_on())))
        .with_help("", "Step as if the next gradient were the same as the last"),
    learning("drift", "--drift", Switch, |it| nonzero(it.drift), |it, to| Ok(it.with_drift(to.is_on())))
        .with_help("", "The best weights move over time: keep the order of the rows, and find how fast to forget"),
    learning("delay", "--delay", Count, |it| nonzero(it.delay as u64), |it, to| Ok(it.with_delay(to.size()))).revisable()
        .with_help("N", "Labels come N rows late: keep the order, and score each row with a model that has not learned the N before it"),
    learning("interval", "--interval", Number, |it| any(it.interval), |it, to| Ok(it.with_interval(to.number())))
        .with_help("COVERAGE", "In regression, also learn a band that covers this share of the labels, such as 0.9"),
    learning("nonnegative", "--nonnegative", Switch, |it| nonzero(it.nonnegative), |it, to| Ok(it.with_nonnegative(to.is_on()))).inferred()
        .with_help("", "Predict no number below 0 while no label has been [default: yes, unless the run is ⟦plain⟧]"),
    learning("class_weights", "--class-weight", Weights, class_weights, with_class_weights).revisable()
        .with_help("balanced|LABEL:W,…", "Weigh the classes in the loss, so that they count alike or as given"),
    learning("intercept", "--intercept", Mode, intercept, with_intercept)
        .with_help("", "Whether there is a constant term; \"free\" leaves it out of the set and the penalty")
        .with_switches(&[("--no-intercept", "false", "Have no constant term"), ("--free-intercept", "free", "Leave the constant term out of the set and the penalty")]),

    reading("positive", "--positive", Text, positive, |it, to| Ok(it.with_labels(Labels::Positive(to.to_string()))))
        .with_help("VALUE", "This label is one class, and all others are the other"),
    reading("classes", "--classes", Codes, pair, with_pair).not_in_python().inferred()
        .with_help("NEGATIVE,POSITIVE", "The labels of the two classes [default: those that occur, in order; in a pipe, 0 or -1, and 1]"),
    reading("negative", "--negative", Text, |it| text(it.negative()?), |it, to| Ok(it.with_negative(to.text()))).not_in_python().inferred(),
    reading("label_column", "--label", Text, |it| text(it.label_column()?), |it, to| Ok(it.with_label_column(to.text()))).in_python_as("y")
        .with_help("COLUMN", "The column of labels [default: the last]"),
    reading("weight_column", "--weight", Text, |it| text(it.weight_column()?), |it, to| Ok(it.with_weight_column(to.text()))).in_python_as("sample_weight")
        .with_help("COLUMN", "The column of row weights"),
    reading("ignored", "--ignore", Names, |it| names(it.ignored()), |it, to| Ok(it.with_ignored(to.names()))).revisable()
        .with_help("COLUMNS", "Columns to leave out"),
    reading("categorical", "--categorical", Names, |it| names(it.categorical()), |it, to| Ok(it.with_categorical(to.names()))).revisable()
        .with_help("COLUMNS", "Columns that hold categories, even if they look like numbers or dates"),
    reading("missing", "--missing", Text, |it| text(it.missing()?), with_missing).inferred()
        .with_help("mean|zero", "What a missing number counts as: mean, with an offset for being missing, or zero [default: mean for auto, else zero]"),
    reading("missing_values", "--missing-values", Names, |it| Some(Choice::Names(it.missing_values()?.into())), |it, to| Ok(it.with_missing_values(to.names()))).revisable()
        .with_help("LIST", "The markers of a missing cell, in place of NA, null and the like; numbers match by value, and an empty cell always is"),
    reading("sparse_rows", "--sparse-rows", Switch, |it| nonzero(it.sparse_rows()), |it, to| Ok(it.with_sparse_rows(to.is_on()))).not_in_python().inferred(),
    reading("bits", "--bits", Count, |it| any(it.bits().map(u64::from)), |it, to| Ok(it.with_bits(to.count())?))
        .with_help("B", "Hash features into 2^B slots [default: 18 for vw, else no hashing]"),
    reading("crosses", "--cross", Codes, |it| names(it.crosses()), |it, to| Ok(it.with_crosses(to.names())?)).not_in_python()
        .with_help("AB", "Cross two or three Vowpal Wabbit namespaces, by their first letters; may be repeated"),
    reading("delimiter", "--delimiter", Text, |it| text(it.delimiter()?.escape_default()), with_delimiter).not_in_python().revisable()
        .with_help("C", "What separates CSV cells: one character, or tab [default: inferred]"),
    reading("decimal_comma", "--decimal-comma", Switch, |it| any(it.decimal_comma()), |it, to| Ok(it.with_decimal_comma(to.is_on()))).not_in_python().revisable()
        .with_switches(&[("--decimal-comma", "true", "CSV numbers are written 1.234,5"), ("--decimal-point", "false", "CSV numbers are written 1,234.5")]),
    reading("header", "--header", Switch, |it| any(it.header()), |it, to| Ok(it.with_header(to.is_on()))).not_in_python().revisable()
        .with_switches(&[("--header", "true", "The first CSV row is a header, even if it looks like data"), ("--no-header", "false", "The CSV file has no header; its columns are named 1, 2 and so on")]),
    reading("quotes", "--quotes", Switch, |it| any(it.quotes()), |it, to| Ok(it.with_quotes(to.is_on()))).not_in_python().revisable()
        .with_switches(&[("--no-quotes", "false", "A quote is an ordinary character, and encloses no cell")]),

    features("texts", "--text", Names, |it| names(it.texts()), |it, to| Ok(it.with_texts(to.names()))).revisable()
        .with_help("COLUMNS", "Columns of prose: each word is a feature"),
    features("ngrams", "--ngrams", Count, |it| any(Some(it.ngrams()? as u64)), |it, to| Ok(it.with_ngrams(to.size())?))
        .with_help("N", "Add runs of up to N words, or of a Vowpal Wabbit namespace's features [default: 1; 2 for short texts, unless the run is ⟦plain⟧]"),
    features("dates", "--date", Names, |it| names(it.dates()), |it, to| Ok(it.with_dates(to.names()))).inferred()
        .with_help("COLUMNS", "Columns of dates: a trend, and the hour, weekday and month [default: those that hold only dates]"),
    features("day_first", "--day-first", Switch, |it| any(it.day_first()), |it, to| Ok(it.with_day_first(to.is_on()))).revisable()
        .with_help("", "Whether 03/04/2020 is in April [default: as the rows show]")
        .with_switches(&[("--day-first", "true", "03/04/2020 is the 3rd of April [default: as the rows show]"), ("--month-first", "false", "03/04/2020 is the 4th of March")]),
    features("curves", "--curve", Names, |it| names(it.curves()), |it, to| Ok(it.with_curves(to.names())))
        .with_help("COLUMNS", "Numeric columns whose effect may bend: a piecewise-linear function of each"),
    features("expand", "--expand", Switch, |it| nonzero(it.expand()), |it, to| Ok(it.with_expand(to.is_on()))).inferred()
        .with_help("", "Choose ⟦texts⟧, ⟦dates⟧ and ⟦curves⟧ for each column from a sample, as the default does, but grow no trees"),
    features("trees", "--trees", Switch, |it| nonzero(it.trees()), |it, to| Ok(it.with_trees(to.is_on()))).inferred()
        .with_help("", "Add boosted trees, grown once on the sample and then frozen; implies ⟦expand⟧ [default: where they gain]"),
    features("column_crosses", "--cross-columns", Groups, column_crosses, |it, to| Ok(it.with_column_crosses(to.groups())?))
        .with_help("A,B", "Add the products of the features of two or three columns, for each such group"),

    run("plain", "--plain", Switch, |it, to| Ok(RunSettings { plain: to.is_on(), ..it }))
        .with_help("", "Take the columns as they are, in one pass, in the order given; a named ⟦method⟧ and ⟦set⟧ imply it"),
    run("passes", "--passes", Count, |it, to| Ok(RunSettings { passes: Some(to.count()), ..it }))
        .with_help("N", "Read the rows this many times [default: 1; 2 for classes on under 10,000 rows; up to 20 with rows to validate on]"),
    run("shuffle", "--shuffle", Switch, |it, to| Ok(RunSettings { shuffle: Some(to.is_on()), ..it }))
        .with_help("", "Whether to learn in a random order [default: yes, unless the run is ⟦plain⟧, or has ⟦drift⟧ or ⟦delay⟧]")
        .with_switches(&[("--shuffle", "true", "Learn in a random order, as a new model does by default; past 128 MB, rows wait in a temporary file"), ("--no-shuffle", "false", "Learn in the order given")]),
    run("seed", "--seed", Count, |it, to| Ok(RunSettings { seed: if let Choice::Count(seed) = *to { seed } else { 0 }, ..it }))
        .with_help("N", "Decides the random order, and the rows of ⟦holdout⟧ [default: 0]"),
    run("holdout", "--holdout", Number, |it, to| Ok(RunSettings { holdout: Some(to.number()), ..it }))
        .with_help("SHARE", "Keep this share of the rows out of training, score each pass on them, and keep the best"),
    run("certify", "--certify", Text, |it, to| Ok(RunSettings { certify: Some(to.text().parse()?), ..it }))
        .with_help("SET|auto", "Bound the regret against this set, or with auto against weights up to twice the model's"),
    run("regret", "--regret", Switch, |it, to| Ok(RunSettings { regret: to.is_on(), ..it }))
        .with_help("", "Find the best fixed weights in ⟦set⟧ or ⟦certify⟧ with further passes, and report regret and its bound"),
    run("history", "--history", Switch, |it, to| Ok(RunSettings { history: Some(to.is_on()), ..it }))
        .with_help("", "Have the model keep a history of its runs, from this one on, as it does unless the run is ⟦plain⟧"),
    run("keep_if_better", "--keep-if-better", Switch, |it, to| Ok(RunSettings { keep_if_better: to.is_on(), ..it })).not_in_python()
        .with_help("", "If the new model is worse on ⟦validation⟧ than the resumed one, beyond chance, save nothing, and exit with status 3"),
    run("format", "--format", Text, |it, to| Ok(RunSettings { format: Some(to.text().parse()?), ..it })).not_in_python()
        .with_help("FORMAT", "csv, parquet, jsonl, workbook, libsvm or vw [default: by the extension, else the model's or by the first lines]"),
    run("encoding", "--encoding", Text, |it, to| Ok(RunSettings { encoding: Some(to.to_string()), ..it })).not_in_python()
        .with_help("NAME", "The text's encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a byte-order mark]"),
    run("sheet", "--sheet", Text, |it, to| Ok(RunSettings { sheet: Some(to.to_string()), ..it })).not_in_python()
        .with_help("NAME", "The sheet of a workbook [default: the only one that has cells]"),
    run("skip_bad_rows", "--skip-bad-rows", Switch, |it, to| Ok(RunSettings { skip_bad_rows: to.is_on(), ..it }))
        .with_help("", "Count bad rows and go on, rather than stop at the first"),
    run("threads", "--threads", Count, |it, to| Ok(RunSettings { threads: to.size(), ..it })).not_in_python()
        .with_help("N", "Use up to this many threads for each stage that can; the model does not depend on it [default: one a core, up to 4]"),

    argument("validation", "--validate"),
    argument("id_column", "--id"),
    argument("around", "--around"),
    argument("resume", "--resume"),
    argument("start", "--start"),
    argument("tags", "--tags"),
    argument("threshold", "--threshold"),
    argument("action", "--action"),
    argument("actions", "--actions"),
    argument("reward", "--reward"),
    argument("cost", "--cost"),
    argument("probability", "--probability"),
    argument("reward_range", "--reward-range"),
    argument("policy", "--policy"),
    argument("state", "--state"),
    argument("bandit", "--bandit"),
    argument("token", "--token-file"),
];

const fn learning(
    key: &'static str,
    flag: &'static str,
    kind: ChoiceKind,
    read: Read<Settings>,
    write: Write<Settings>,
) -> Setting {
    Setting::new(key, flag, kind, Place::Learning(read, write))
}

const fn reading(
    key: &'static str,
    flag: &'static str,
    kind: ChoiceKind,
    read: Read<Layout>,
    write: Write<Layout>,
) -> Setting {
    Setting::new(key, flag, kind, Place::Reading(read, write))
}

const fn features(
    key: &'static str,
    flag: &'static str,
    kind: ChoiceKind,
    read: Read<Layout>,
    write: Write<Layout>,
) -> Setting {
    Setting::new(key, flag, kind, Place::Features(read, write))
}

const fn run(
    key: &'static str,
    flag: &'static str,
    kind: ChoiceKind,
    write: Write<RunSettings>,
) -> Setting {
    Setting::new(key, flag, kind, Place::Run(write))
}

const fn argument(key: &'static str, flag: &'static str) -> Setting {
    Setting::new(key, flag, Text, Place::Elsewhere)
}

fn any(value: Option<impl Into<Choice>>) -> Option<Choice> {
    value.map(Into::into)
}

fn nonzero<T: Default + PartialEq + Into<Choice>>(value: T) -> Option<Choice> {
    (value != T::default()).then(|| value.into())
}

#[expect(clippy::unnecessary_wraps, reason = "it ends a reader")]
fn text(value: impl Display) -> Option<Choice> {
    Some(Choice::Text(value.to_string()))
}

fn names(names: &[String]) -> Option<Choice> {
    (!names.is_empty()).then(|| Choice::Names(names.into()))
}

fn column_crosses(layout: &Layout) -> Option<Choice> {
    Some(layout.column_crosses()).filter(|it| !it.is_empty()).map(|it| Choice::Groups(it.into()))
}

fn class_weights(settings: &Settings) -> Option<Choice> {
    match settings.class_weights()? {
        ClassWeights::Given(weights) => Some(Choice::Weights(weights.clone())),
        balanced @ ClassWeights::Balanced => text(balanced),
    }
}

fn with_class_weights(settings: Settings, choice: &Choice) -> Result<Settings> {
    Ok(settings.with_class_weights(match choice {
        Choice::Weights(weights) => ClassWeights::Given(weights.clone()),
        other => other.text().parse()?,
    }))
}

fn intercept(settings: &Settings) -> Option<Choice> {
    match settings.intercept {
        Intercept::Feature => None,
        Intercept::Free => text("free"),
        Intercept::None => Some(false.into()),
    }
}

fn with_intercept(settings: Settings, choice: &Choice) -> Result<Settings> {
    Ok(settings.with_intercept(match &*choice.to_string() {
        "true" => Intercept::Feature,
        "free" => Intercept::Free,
        "false" => Intercept::None,
        _ => return Err(Error::setting("it must be true, false or free")),
    }))
}

fn positive(layout: &Layout) -> Option<Choice> {
    if let Labels::Positive(label) = layout.labels() { text(label) } else { None }
}

fn pair(layout: &Layout) -> Option<Choice> {
    let Labels::Pair(negative, positive) = layout.labels() else { return None };
    Some(Choice::Codes(vec![negative.clone(), positive.clone()]))
}

fn with_pair(layout: Layout, choice: &Choice) -> Result<Layout> {
    match (choice.names(), layout.labels()) {
        (_, Labels::Positive(_)) => Err(Error::setting("it does not go with ⟦positive⟧")),
        ([negative, positive], _) if negative != positive => {
            Ok(layout.with_labels(Labels::Pair(negative.clone(), positive.clone())))
        }
        _ => Err(Error::setting("name two labels, as in ham,spam")),
    }
}

fn with_missing(layout: Layout, choice: &Choice) -> Result<Layout> {
    let is_named = |it: &Missing| it.to_string().eq_ignore_ascii_case(choice.text());
    let missing = [Missing::Mean, Missing::Zero].into_iter().find(is_named);
    Ok(layout.with_missing(missing.ok_or_else(|| Error::setting("it must be mean or zero"))?))
}

fn with_delimiter(layout: Layout, choice: &Choice) -> Result<Layout> {
    let delimiter = match choice.text() {
        tab if tab == r"\t" || tab.eq_ignore_ascii_case("tab") => Ok('\t'),
        // A backslash and a quote are listed with a backslash before them.
        other => other.parse().or_else(|_| other.strip_prefix('\\').unwrap_or_default().parse()),
    };
    Ok(layout.with_delimiter(
        delimiter.map_err(|_| Error::setting("it must be one character, or tab"))?,
    )?)
}
