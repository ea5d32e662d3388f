//! Many plain decimals at once. [`plain_decimal`] is the twin that every processor can run.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;

use super::decimal::{plain_decimal, words_of};

/// Fills `numbers` with the [`plain_decimal`] of each cell, which comes as its start in `text` and its
/// length. Sixteen bytes must follow each start.
pub(crate) fn read_decimals(text: &[u8], cells: &[[u32; 2]], point: u8, numbers: &mut [f64]) {
    #[cfg(target_arch = "x86_64")]
    let done = {
        let done = avx512::read(text, cells, point, numbers);
        done + avx2::read(text, &cells[done..], point, &mut numbers[done..])
    };
    #[cfg(not(target_arch = "x86_64"))]
    let done = 0;
    for (number, &[start, length]) in numbers[done..].iter_mut().zip(&cells[done..]) {
        *number = plain_decimal(words_of(&text[start as usize..]), length.into(), point);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::read_decimals;

    /// What each of thirteen copies gives, so that each vector kernel and their twin read it.
    fn read(number: &str, rest: &[u8]) -> Option<u64> {
        let (text, mut numbers) = ([number.as_bytes(), rest].concat(), [0.0; 13]);
        read_decimals(&text, &[[0, number.len() as u32]; 13], b'.', &mut numbers);
        let bits: Vec<_> = numbers.iter().map(|it| (!it.is_nan()).then(|| it.to_bits())).collect();
        assert_eq!(bits, [bits[12]; 13], "{number}");
        bits[0]
    }

    #[test]
    fn cells_keep_their_order() {
        let (text, mut numbers) = (format!("1,-22,3.5,,5,.25,7e1{:16}", ""), [0.0; 9]);
        let cells = [[0, 1], [2, 3], [6, 3], [10, 0], [11, 1], [13, 3], [17, 3], [0, 1], [6, 3]];
        read_decimals(text.as_bytes(), &cells, b'.', &mut numbers);
        assert_eq!(format!("{numbers:?}"), "[1.0, -22.0, 3.5, NaN, 5.0, 0.25, NaN, 1.0, 3.5]");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn plain_decimals_are_read_as_the_standard_library_reads_them(
            number in r"-?[0-9]{0,20}(\.[0-9]{0,15})?", rest: [u8; 16],
        ) {
            let expected = number.parse().ok().filter(|_| number.replace('.', "").len() < 16);
            prop_assert_eq!(read(&number, &rest), expected.map(f64::to_bits));
        }

        #[test]
        fn nothing_else_is_misread(text in r"[0-9]{0,5}[-+.,e/:é 0-9]{0,4}[0-9]{0,5}", rest: [u8; 16]) {
            if let Some(bits) = read(&text, &rest) {
                prop_assert_eq!(Ok(bits), text.parse().map(f64::to_bits));
            }
        }
    }
}
