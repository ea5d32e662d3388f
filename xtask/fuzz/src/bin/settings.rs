//! Sets and losses as text. What parses must print as text that parses.

#![no_main]

use regretless_models::Constraint;
use regretless_oracles::Loss;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(set) = text.parse::<Constraint>() {
        set.to_string().parse::<Constraint>().unwrap();
    }
    if let Ok(loss) = text.parse::<Loss>() {
        loss.to_string().parse::<Loss>().unwrap();
    }
});
