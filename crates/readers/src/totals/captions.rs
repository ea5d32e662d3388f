//! The words with which a report marks its rows of totals.

use crate::Value;

const WORDS: &str = "total totals subtotal totale totaal totalt sum summe gesamt gesamtsumme gesamtergebnis \
                     insgesamt somme suma razem итого 合计 合計 总计 all";
/// These may stand beside such a word, and name nothing.
const QUALIFIERS: &str = "grand sub overall general général generale geral";
/// A longer cell is prose, whatever its words.
const LONGEST: usize = 40;
const MOST_WORDS: usize = 3;

/// How much a cell says that its row is one of totals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Caption {
    None,
    /// It has other words too, as `North total` and `Total Wine` have.
    Partial,
    Whole,
}

impl Caption {
    #[inline]
    pub(super) fn of(cell: Value<'_>) -> Self {
        match cell {
            Value::Text(text) if text.len() <= LONGEST && has_stem(text) => Self::of_words(text),
            _ => Self::None,
        }
    }

    /// The same where only [`Self::Whole`] matters. That has no digit, which spares numbers a closer look.
    #[inline(always)]
    pub(super) fn whole(cell: Value<'_>) -> Self {
        match cell {
            Value::Text(text) if !text.as_bytes().last().is_some_and(u8::is_ascii_digit) => {
                Self::of(cell)
            }
            _ => Self::None,
        }
    }

    #[cold]
    fn of_words(text: &str) -> Self {
        let text = text.to_lowercase();
        let words: Vec<_> =
            text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let count =
            |list: &str| words.iter().filter(|word| list.split(' ').any(|it| it == **word)).count();
        match count(WORDS) {
            1.. if count(WORDS) + count(QUALIFIERS) == words.len() => Self::Whole,
            1.. if words.len() <= MOST_WORDS => Self::Partial,
            _ => Self::None,
        }
    }
}

/// A quick test that every caption passes, and few other cells do.
#[inline]
fn has_stem(text: &str) -> bool {
    const STEMS: [&[u8; 3]; 8] = [b"tot", b"sub", b"sum", b"som", b"ges", b"ins", b"raz", b"all"];
    let has_latin = || {
        // The last four bytes, with 0 for all but letters. A stem starts a word.
        let (mut window, mut found) = (0_u32, false);
        for byte in text.bytes().map(|it| it | 0x20) {
            window = window << 8 | u32::from(if byte.is_ascii_lowercase() { byte } else { 0 });
            found |= STEMS.iter().fold(false, |is_stem, stem| {
                is_stem | (window == u32::from_be_bytes([0, stem[0], stem[1], stem[2]]))
            });
        }
        found
    };
    !text.starts_with(|it: char| it.is_ascii_digit())
        && (has_latin() || !text.is_ascii() && text.contains(['г', 'Г', '计', '計']))
}

#[cfg(test)]
mod tests {
    use super::{Caption, QUALIFIERS, Value, WORDS};

    #[test]
    fn no_quick_test_loses_a_whole_caption() {
        for (word, qualifier) in
            WORDS.split(' ').flat_map(|word| QUALIFIERS.split(' ').map(move |it| (word, it)))
        {
            for text in
                [word.into(), format!("{qualifier} {word}"), format!("** {word}:").to_uppercase()]
            {
                assert!(Caption::whole(Value::Text(&text)) == Caption::Whole, "{text}");
            }
        }
    }
}
