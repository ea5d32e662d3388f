//! A loss as text: `name`, or `name:parameter`.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use regretless_geometry::{Error, Result};

use super::definition::{Constructor, Definition};
use super::{DEFINITIONS, Loss};

static UNKNOWN: LazyLock<String> = LazyLock::new(|| {
    let usage = |Definition { name, constructor, .. }: &Definition| match constructor {
        Constructor::Constant(_) => (*name).to_owned(),
        Constructor::Parameter { symbol, example, .. } => {
            format!("{name}:{symbol} (as in {name}:{example})")
        }
    };
    let mut usages: Vec<_> = DEFINITIONS.iter().map(usage).collect();
    let last = usages.pop().unwrap_or_default();
    format!("the loss must be {} or {last}", usages.join(", "))
});

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.0.definition().name;
        match self.0.parameter() {
            Some(parameter) => formatter.pad(&format!("{name}:{parameter}")),
            None => formatter.pad(name),
        }
    }
}

impl FromStr for Loss {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, parameter) = match text.split_once(':') {
            Some((name, number)) => (name, Some(number.trim().parse())),
            None => (text, None),
        };
        let named = DEFINITIONS.iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()));
        match (named.map(|it| &it.constructor), parameter) {
            (Some(Constructor::Constant(loss)), None) => Ok(*loss),
            (Some(Constructor::Parameter { new, .. }), Some(Ok(parameter))) => new(parameter),
            _ => Err(Error::Incompatible(UNKNOWN.as_str())),
        }
    }
}

impl TryFrom<String> for Loss {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Loss> for String {
    fn from(loss: Loss) -> Self {
        loss.to_string()
    }
}
