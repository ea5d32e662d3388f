//! Which bytes lie between quotes, for a block of text at once.

use super::simd::Simd;

const BLOCK: usize = 64;

/// What one block tells the next about quotes. Each is a mask of that block's bytes.
pub(crate) struct Quotes {
    inside: u64,
    may_open: u64,
    must_end: u64,
}

impl Quotes {
    pub(crate) const AT_START: Self = Self { inside: 0, may_open: 1, must_end: 0 };

    /// Those of the `ends` that no quotes enclose, if each quote is at one edge of a cell. A quote may
    /// also open after the first of the `others`, and close before the second.
    #[inline(always)]
    pub(crate) fn outside(&mut self, ends: u64, quotes: u64, others: [u64; 2]) -> Option<u64> {
        // The parity of the quotes up to each byte.
        let inside =
            [1, 2, 4, 8, 16, 32].iter().fold(quotes, |it, shift| it ^ it << shift) ^ self.inside;
        let (ends, opening, closing) = (ends & !inside, quotes & inside, quotes & !inside);
        let [before, after] = others.map(|others| ends | others);
        let strays =
            opening & !(before << 1 | self.may_open) | (closing << 1 | self.must_end) & !after;
        *self = Self {
            inside: (inside >> 63).wrapping_neg(),
            may_open: before >> 63,
            must_end: closing >> 63,
        };
        (strays == 0).then_some(ends)
    }

    #[inline(always)]
    pub(crate) fn are_closed(&self) -> bool {
        self.inside == 0
    }
}

/// Whether the quotes of these `lines` only enclose whole cells, each within its line, or come doubled in those.
pub(crate) fn stay_within_lines(lines: &[u8], delimiter: u8) -> bool {
    let (blocks, rest) = lines.as_chunks::<BLOCK>();
    let (mut last, mut state) = ([b'\n'; BLOCK], Quotes::AT_START);
    last[..rest.len()].copy_from_slice(rest);
    Simd::run(
        #[inline(always)]
        |simd| {
            for block in blocks.iter().chain([&last]) {
                let (newlines, quotes) = (simd.marks(block, *b"\n"), simd.marks(block, *b"\""));
                let ends = state.outside(
                    newlines | simd.marks(block, [delimiter]),
                    quotes,
                    [quotes, quotes | simd.marks(block, *b"\r")],
                );
                if ends.is_none_or(|ends| ends & newlines != newlines) {
                    return false;
                }
            }
            true
        },
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::stay_within_lines;
    use crate::input::Syntax;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn regular_lines_pass(text in r#"((a{0,70}|"([a,]|""){0,9}")(,|\r?\n)){1,9}"#) {
            prop_assert!(stay_within_lines(text.as_bytes(), b','));
        }

        #[test]
        fn no_line_that_passes_ends_in_quotes_for_its_twin(text in r#"(a{58,64},)?["a,\r\n ]{0,9}"#) {
            let mut syntax = Syntax::new(b',', true);
            let is_open = text.split('\n').any(|line| syntax.ends_in_quotes(line.as_bytes(), false));
            prop_assert!(!(is_open && stay_within_lines(text.as_bytes(), b',')));
        }
    }
}
