//! The check of a learner as it is loaded.

use regretless_geometry::Error;
use serde::Deserialize;

use super::{AutoLearner, Coupled, Course, LANES, Lanes, MEMBERS, Mixer};

#[derive(Deserialize)]
pub(super) struct Saved {
    course: Course,
    mixer: Mixer,
    lanes: Lanes,
    coupled: Option<Coupled>,
}

impl TryFrom<Saved> for AutoLearner {
    type Error = Error;

    fn try_from(Saved { course, mixer, lanes, coupled }: Saved) -> Result<Self, Error> {
        let members = if coupled.is_some() { MEMBERS } else { LANES };
        let is_valid = course.is_valid()
            && mixer.members() == members
            && mixer.is_valid()
            && lanes.is_valid()
            && coupled.as_ref().is_none_or(|coupled| coupled.is_valid(lanes.dimension()));
        if is_valid {
            Ok(Self { course, mixer, lanes, coupled })
        } else {
            Err(Error::Incompatible("the saved state of the untuned learner is not valid"))
        }
    }
}
