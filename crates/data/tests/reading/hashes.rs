//! Saved models hold slots, so no hash may change. These were worked out with scikit-learn's
//! `MurmurHash3` and the rules in the manual.

use regretless_data::{Format, Layout, Missing};

use crate::support::train;

fn slots(format: Format, layout: Layout, text: &str) -> Vec<u32> {
    let schema = train(format, layout.with_bits(32).unwrap(), text).schema();
    (0..schema.features() as u32).map(|id| schema.name(id).unwrap().parse().unwrap()).collect()
}

#[test]
fn names_digits_and_namespaces_keep_their_slots() {
    for (features, slot) in [
        ("| price", 3_888_873_998),
        ("|user age", 1_254_382_607),
        ("| 12", 12),
        ("|user 12", 2_509_520_153),
        ("|7 12a", 4_275_277_081),
        ("| 18446744073709551617", 1),
        ("|user town:Zürich", 1_709_141_634),
    ] {
        assert_eq!(
            slots(Format::Vw, Layout::new(), &format!("1 {features}")),
            [slot],
            "{features}"
        );
    }
}

#[test]
fn a_cross_keeps_its_slot() {
    let layout = Layout::new().with_crosses(["ab"]).unwrap();
    assert_eq!(
        slots(Format::Vw, layout, "1 |a x |b y"),
        [2_372_308_170, 3_378_043_016, 4_089_074_386]
    );
}

#[test]
fn columns_keep_their_slots() {
    let layout = Layout::new().with_categorical(["zip"]).with_missing(Missing::Mean);
    let found = slots(Format::Csv, layout, "size,town,zip,age,y\n2,Graz,8010,,1");
    assert_eq!(found, [476_660_383, 2_560_369_798, 3_985_184_762, 4_234_986_797]);
}

#[test]
fn a_schema_of_format_1_keeps_its_slot_for_long_numbers() {
    let mut saved = serde_json::to_value(train(Format::Vw, Layout::new(), "").schema()).unwrap();
    saved.as_object_mut().unwrap().remove("spelling");
    let old = serde_json::from_value(saved).unwrap();
    let pass =
        crate::support::reread(old, regretless_data::Mode::Train, "1 | 18446744073709551617");
    assert_eq!(pass.shown(), ["1 262143:1"]);
}
