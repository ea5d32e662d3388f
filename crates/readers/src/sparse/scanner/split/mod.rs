//! Words of the form `name` or `name:value`, taken apart.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::Census;
use crate::{
    number,
    scan::simd::Simd,
    sparse::hash::{GROUP, LONGEST_NAME, NO_NUMBER, ShortNames},
};

/// The name of each word. A group's worth of room follows the last. A longer word than [`LONGEST_NAME`] with no
/// colon in that many bytes gets a length above it, and no value.
#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The first four bytes from its start on, the next four, and so on.
    pub(crate) blocks: [Vec<u32>; 4],
    pub(crate) lengths: Vec<u32>,
    pub(crate) numbers: Vec<u32>,
}

impl Names {
    /// Those from word `first` on.
    #[inline(always)]
    pub(crate) fn group(&self, first: usize) -> ShortNames {
        #[inline(always)]
        fn group(all: &[u32], first: usize) -> [u32; GROUP] {
            *all[first..first + GROUP].as_array().expect("it has that length")
        }
        let [a, b, c, d] = &self.blocks;
        ShortNames {
            blocks: [group(a, first), group(b, first), group(c, first), group(d, first)],
            lengths: group(&self.lengths, first),
            numbers: group(&self.numbers, first),
        }
    }
}

/// The words that have a value.
#[derive(Clone, Default)]
pub(super) struct Valued {
    pub(super) groups: Vec<Census>,
    pub(super) words: Vec<u32>,
    /// The start and the length of each one's value.
    pub(super) numerals: Vec<[u32; 2]>,
}

#[derive(Clone, Default)]
pub(super) struct Split {
    pub(super) names: Names,
    pub(super) valued: Valued,
}

/// What is found in one group. The words that have a value come first in the last two lists.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Group {
    pub(super) blocks: [[u32; GROUP]; 4],
    pub(super) lengths: [u32; GROUP],
    pub(super) numbers: [u32; GROUP],
    pub(super) has_value: u8,
    pub(super) words: [u32; GROUP],
    pub(super) numerals: [[u32; 2]; GROUP],
}

impl Split {
    /// Splits the words that have these `starts`, which are whole groups and one more. Gives the number of values.
    #[inline(always)]
    pub(super) fn read<const NAMES: bool>(
        &mut self,
        simd: Simd,
        text: &[u8],
        starts: &[u32],
    ) -> usize {
        let count = starts.len() / GROUP;
        self.make_room(count + 1);
        let Self {
            names: Names { blocks, lengths, numbers },
            valued: Valued { groups, words, numerals },
        } = self;
        let [first, second, third, fourth] = blocks;
        let [first, second, third, fourth, lengths, numbers] =
            [first, second, third, fourth, lengths, numbers].map(
                #[inline(always)]
                |it| &mut it.as_chunks_mut::<GROUP>().0[..count],
            );
        let (groups, words, numerals, mut valued) =
            (&mut groups[..=count], &mut words[..], &mut numerals[..], 0);
        for at in 0..count {
            let starts = starts[at * GROUP..].first_chunk().expect("each group is whole");
            let group = Group::of::<NAMES>(simd, text, starts, (at * GROUP) as u32);
            if NAMES {
                [first[at], second[at], third[at], fourth[at]] = group.blocks;
                lengths[at] = group.lengths;
                words[valued..][..GROUP].copy_from_slice(&group.words);
            }
            numbers[at] = group.numbers;
            numerals[valued..][..GROUP].copy_from_slice(&group.numerals);
            groups[at] = Census { marks: group.has_value.into(), before: valued as u32 };
            valued += group.has_value.count_ones() as usize;
        }
        groups[count] = Census { marks: 0, before: valued as u32 };
        valued
    }

    fn make_room(&mut self, count: usize) {
        let Self {
            names: Names { blocks, lengths, numbers },
            valued: Valued { groups, words, numerals },
        } = self;
        if groups.len() < count {
            blocks
                .iter_mut()
                .chain([lengths, numbers, words])
                .for_each(|it| it.resize(count * GROUP, 0));
            numerals.resize(count * GROUP, [0; 2]);
            groups.resize(count, Census::default());
        }
    }
}

impl Group {
    /// That of the words from number `first` on. Sixteen bytes must follow each start.
    #[inline(always)]
    fn of<const NAMES: bool>(
        simd: Simd,
        text: &[u8],
        starts: &[u32; GROUP + 1],
        first: u32,
    ) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.avx2 {
            return avx2::split::<NAMES>(avx2, text, starts, first);
        }
        let _ = simd;
        let mut group = Self::default();
        for at in 0..GROUP {
            let (start, size) = (starts[at], starts[at + 1].saturating_sub(starts[at] + 1));
            let window = &text[start as usize..][..LONGEST_NAME as usize];
            let colon = window
                .iter()
                .position(|&byte| byte == b':')
                .map_or(LONGEST_NAME + 1, |it| it as u32);
            let length = colon.min(size);
            let digits =
                window.get(..length as usize).filter(|it| it.len() <= 8 && number::is_digits(it));
            group
                .blocks
                .iter_mut()
                .zip(window.as_chunks().0)
                .for_each(|(all, &own)| all[at] = u32::from_le_bytes(own));
            group.lengths[at] = length;
            group.numbers[at] = digits.and_then(number::integer).map_or(NO_NUMBER, |it| it as u32);
            if length < size.min(LONGEST_NAME) && (NAMES || digits.is_some()) {
                let place = group.has_value.count_ones() as usize;
                (group.words[place], group.numerals[place]) =
                    (first + at as u32, [start + length + 1, size - length - 1]);
                group.has_value |= 1 << at;
            }
        }
        group
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{GROUP, Group, Simd};

    fn groups<const NAMES: bool>(simd: Simd, words: &[String]) -> Group {
        let text = format!("{} {:16}", words.join(" "), "9:");
        let starts =
            std::array::from_fn(|at| words[..at].iter().map(|it| it.len() as u32 + 1).sum());
        let mut group = Group::of::<NAMES>(simd, text.as_bytes(), &starts, 40);
        group.words[group.has_value.count_ones() as usize..].fill(0);
        group.numerals[group.has_value.count_ones() as usize..].fill([0; 2]);
        group
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_vector_kernel_agrees_with_its_twin(words in prop::collection::vec("([0-9]{0,10}|[0-9a/;é]{0,18})(:[0-9:.]{0,9})?", GROUP)) {
            prop_assert_eq!(Simd::run(|simd| groups::<true>(simd, &words)), groups::<true>(Simd::PLAIN, &words));
            prop_assert_eq!(Simd::run(|simd| groups::<false>(simd, &words)), groups::<false>(Simd::PLAIN, &words));
        }
    }
}
