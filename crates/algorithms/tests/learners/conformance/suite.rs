//! What is asked of every learner.

use regretless_algorithms::{Error, Result};
use serde_json::Value;

use super::subject::Subject;
use crate::support::Random;

fn bits(subject: &dyn Subject) -> Vec<u64> {
    subject.point().into_iter().map(f64::to_bits).collect()
}

fn play(subject: &mut dyn Subject, seed: u64, rounds: usize) -> Result<()> {
    let mut random = Random::new(seed);
    (0..rounds).try_for_each(|_| subject.play(&mut random, 1.0))
}

pub(super) fn stays_in_its_set(mut subject: Box<dyn Subject>) -> Result<()> {
    let (mut random, first) = (Random::new(1), subject.point());
    for round in 0..120 {
        assert!(subject.is_feasible(), "round {round}: {:?}", subject.point());
        subject.play(&mut random, [0.0, 1e-3, 1.0, 30.0][round / 10 % 4])?;
    }
    assert_ne!(subject.point(), first);
    Ok(())
}

pub(super) fn a_refused_update_changes_nothing(mut subject: Box<dyn Subject>) -> Result<()> {
    let mut twin = subject.through_cbor();
    for seed in 0..3 {
        let outcomes = subject.misuse();
        assert!(outcomes.iter().all(Result::is_err), "{outcomes:?}");
        assert_eq!(subject.to_json(), twin.to_json());
        play(&mut *subject, seed, 4)?;
        play(&mut *twin, seed, 4)?;
        assert_eq!(bits(&*subject), bits(&*twin));
    }
    Ok(())
}

pub(super) fn resumes_with_the_same_bits(mut subject: Box<dyn Subject>) -> Result<()> {
    for seed in 0..4 {
        let resumed = [subject.load_json(&subject.to_json()).unwrap(), subject.through_cbor()];
        let before = bits(&*subject);
        play(&mut *subject, seed, 10)?;
        for mut resumed in resumed {
            assert_eq!(bits(&*resumed), before);
            play(&mut *resumed, seed, 10)?;
            assert_eq!(bits(&*resumed), bits(&*subject));
            assert_eq!(resumed.to_json(), subject.to_json());
        }
    }
    Ok(())
}

/// A solver may give up on such gradients. Whatever it does, the learner stays sound.
pub(super) fn survives_extreme_gradients(mut subject: Box<dyn Subject>) -> Result<()> {
    let fresh = subject.to_json();
    for sizes in [[1e100, 1.0], [1e-300, 1e-160], [1e-100, 1e100]] {
        let mut random = Random::new(2);
        subject = subject.load_json(&fresh).unwrap();
        for size in sizes.into_iter().flat_map(|size| [size; 12]) {
            let before = subject.to_json();
            if subject.play(&mut random, size).is_err() {
                assert_eq!(subject.to_json(), before);
            }
            assert!(subject.is_feasible(), "at size {size:e}: {:?}", subject.point());
            let saved = subject.to_json();
            let loaded =
                subject.load_json(&saved).unwrap_or_else(|error| panic!("{error}: {saved}"));
            assert_eq!(bits(&*loaded), bits(&*subject));
        }
    }
    // The past has not left it refusing ordinary gradients.
    play(&mut *subject, 2, 5).or_else(excuse)
}

/// Each copy of `value` with one number replaced, or one list made shorter or longer.
fn corruptions(value: &Value) -> Vec<Value> {
    let within = |key: &dyn Fn(&mut Value) -> &mut Value, part: &Value| -> Vec<Value> {
        let replace = |corrupt| {
            let mut whole = value.clone();
            *key(&mut whole) = corrupt;
            whole
        };
        corruptions(part).into_iter().map(replace).collect()
    };
    match value {
        Value::Number(_) => vec![(-3).into(), 0.into(), 7.into(), 1e308.into(), u64::MAX.into()],
        Value::Array(entries) if !entries.is_empty() => {
            let mut all = within(&|whole| &mut whole[0], &entries[0]);
            all.extend([entries[1..].into(), [entries, &entries[..1]].concat().into()]);
            all
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, part)| within(&|whole| &mut whole[name], part)).collect()
        }
        _ => Vec::new(),
    }
}

/// Some corruptions are the valid state of another learner. The rest must not load.
pub(super) fn corrupt_state_is_refused_or_sound(mut subject: Box<dyn Subject>) -> Result<()> {
    play(&mut *subject, 3, 6)?;
    let saved = subject.to_json();
    assert!(subject.load_json(&saved[..saved.len() - 1]).is_err());
    let mut refused = 0;
    for corrupt in corruptions(&serde_json::from_str(&saved).unwrap()) {
        let text = corrupt.to_string();
        let Ok(mut loaded) = subject.load_json(&text) else {
            refused += 1;
            continue;
        };
        let mut random = Random::new(4);
        for _ in 0..4 {
            assert!(loaded.point().iter().all(|entry| entry.is_finite()), "{text}");
            assert_eq!(loaded.play(&mut random, 1.0).or_else(excuse), Ok(()), "{text}");
        }
    }
    assert!(refused > 0);
    Ok(())
}

/// Valid settings can still pose a problem that has no answer, or whose answer is out of reach.
fn excuse(error: Error) -> Result<()> {
    match error {
        Error::NotConverged { .. } | Error::NotPositiveDefinite | Error::Unbounded => Ok(()),
        _ => Err(error),
    }
}
