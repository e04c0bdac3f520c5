//! The bit operations that need instructions beyond the baseline, each with a portable twin.

use vsets_graph_core::bits::ones;

/// Replaces each word by its bits under `low`, packed together, below its bits under `high`.
/// `low` has fewer than 64 bits.
#[allow(unsafe_code)]
pub(crate) fn pack(words: &mut [u64], low: u64, high: u64) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("bmi2") {
        // SAFETY: the processor has just been seen to have BMI2.
        return unsafe { x86::pack(words, low, high) };
    }
    pack_with(words, low, high, extract_portably);
}

#[inline(always)]
fn pack_with(words: &mut [u64], low: u64, high: u64, extract: impl Fn(u64, u64) -> u64) {
    let shift = low.count_ones();
    words.iter_mut().for_each(|word| *word = extract(*word, low) | extract(*word, high) << shift);
}

fn extract_portably(word: u64, mask: u64) -> u64 {
    ones(word & mask).fold(0, |packed, bit| packed | 1 << (mask & !(!0 << bit)).count_ones())
}

/// Sets `with[s] = without[s] + without[s & allowed]`. Both have the same power-of-two length.
#[allow(unsafe_code)]
pub(super) fn add_masked(without: &[u16], with: &mut [u16], allowed: usize) {
    #[cfg(target_arch = "x86_64")]
    if without.len() >= 16 && is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has just been seen to have AVX2.
        return unsafe { x86::add_masked(without, with, allowed) };
    }
    add_masked_portably(without, with, allowed);
}

fn add_masked_portably(without: &[u16], with: &mut [u16], allowed: usize) {
    for (subset, (sum, count)) in with.iter_mut().zip(without).enumerate() {
        *sum = count + without[subset & allowed];
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    #[target_feature(enable = "bmi2")]
    pub fn pack(words: &mut [u64], low: u64, high: u64) {
        super::pack_with(words, low, high, |word, mask| _pext_u64(word, mask));
    }

    /// The low three bits of the mask become a byte shuffle, and the others choose a block.
    #[target_feature(enable = "avx2")]
    pub fn add_masked(without: &[u16], with: &mut [u16], allowed: usize) {
        let bytes: [u8; 32] = std::array::from_fn(|byte| byte as u8 & 15);
        let shuffle =
            _mm256_and_si256(cast(bytes), _mm256_set1_epi8((allowed as u8 & 7) as i8 * 2 + 1));
        let blocks = without.as_chunks::<8>().0;
        let block = |index: usize| cast(blocks[index & allowed >> 3]);
        let pairs = with.as_chunks_mut::<16>().0.iter_mut().zip(without.as_chunks::<16>().0);
        for (index, (sums, &counts)) in pairs.enumerate() {
            let masked = _mm256_set_m128i(block(2 * index + 1), block(2 * index));
            *sums = cast(_mm256_add_epi16(cast(counts), _mm256_shuffle_epi8(masked, shuffle)));
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn the_tuned_operations_agree_with_their_twins() {
        let mut random = vsets_graph_core::random::stream(1, &[]);
        for _ in 0..200 {
            let (word, low, other) = (random.next_u64(), random.next_u64(), random.next_u64());
            let (mut tuned, mut plain) = ([word], [word]);
            pack(&mut tuned, low, other & !low);
            pack_with(&mut plain, low, other & !low, extract_portably);
            assert_eq!(tuned, plain);

            let counts: Vec<u16> = (0..128).map(|_| random.next_u32() as u16 / 2).collect();
            let (mut tuned, mut plain) = ([0; 128], [0; 128]);
            add_masked(&counts, &mut tuned, word as usize);
            add_masked_portably(&counts, &mut plain, word as usize);
            assert_eq!(tuned, plain);
        }
    }
}
