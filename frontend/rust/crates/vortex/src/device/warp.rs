//! What the lanes of a warp do together: shuffles and votes.
//!
//! Each comes in two forms. The plain one takes the lanes that arrive together. The `_sync` one
//! takes a mask of lanes first and waits for them, as in CUDA.

/// The lanes in a warp.
pub const WARP_SIZE: u32 = 32;

/// The mask that names every lane.
pub const FULL_MASK: u32 = u32::MAX;

const LAST_LANE: u32 = WARP_SIZE - 1;

/// A value that can travel between lanes.
pub trait Shuffle: Copy {
    /// Sends each 32 bits of the value through `exchange`.
    fn map_words(self, exchange: impl Fn(u32) -> u32) -> Self;
}

macro_rules! shuffle_integers {
    ($($type:ty),*) => {$(
        impl Shuffle for $type {
            #[inline]
            fn map_words(self, exchange: impl Fn(u32) -> u32) -> Self {
                (0..Self::BITS.div_ceil(32)).fold(0, |result, word| {
                    let received = exchange((self >> (word * 32)) as u32);
                    result | (received as Self) << (word * 32)
                })
            }
        }
    )*};
}
shuffle_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! shuffle_floats {
    ($($type:ty),*) => {$(
        impl Shuffle for $type {
            #[inline]
            fn map_words(self, exchange: impl Fn(u32) -> u32) -> Self {
                Self::from_bits(self.to_bits().map_words(exchange))
            }
        }
    )*};
}
shuffle_floats!(f32, f64);

impl Shuffle for bool {
    #[inline]
    fn map_words(self, exchange: impl Fn(u32) -> u32) -> Self {
        exchange(self.into()) != 0
    }
}

macro_rules! shuffles {
    ($($name:ident, $sync_name:ident($operand:ident) = $kind:literal, $limit:expr, $meaning:literal;)*) => {$(
        #[doc = $meaning]
        #[inline]
        pub fn $name<T: Shuffle>(value: T, $operand: u32) -> T {
            unsafe extern "C" {
                #[link_name = concat!("nvvm.shfl.", $kind, ".i32")]
                safe fn shuffle(word: u32, operand: u32, limit: u32) -> u32;
            }
            value.map_words(|word| shuffle(word, $operand, $limit))
        }

        #[doc = concat!("[`", stringify!($name), "`] among the lanes of `mask`.")]
        #[inline]
        pub fn $sync_name<T: Shuffle>(mask: u32, value: T, $operand: u32) -> T {
            unsafe extern "C" {
                #[link_name = concat!("nvvm.shfl.sync.", $kind, ".i32")]
                safe fn shuffle(mask: u32, word: u32, operand: u32, limit: u32) -> u32;
            }
            value.map_words(|word| shuffle(mask, word, $operand, $limit))
        }
    )*};
}

shuffles! {
    vxr_shfl, vxr_shfl_sync(lane) = "idx", LAST_LANE,
        "The value of `lane`.";
    vxr_shfl_up, vxr_shfl_up_sync(distance) = "up", 0,
        "The value of the lane `distance` below, or the caller's own if there is none.";
    vxr_shfl_down, vxr_shfl_down_sync(distance) = "down", LAST_LANE,
        "The value of the lane `distance` above, or the caller's own if there is none.";
    vxr_shfl_xor, vxr_shfl_xor_sync(bits) = "bfly", LAST_LANE,
        "The value of the lane whose number differs in `bits`.";
}

macro_rules! votes {
    ($($name:ident, $sync_name:ident -> $result:ty = $kind:literal, $meaning:literal;)*) => {$(
        #[doc = $meaning]
        #[inline]
        pub fn $name(vote: bool) -> $result {
            unsafe extern "C" {
                #[link_name = concat!("nvvm.vote.", $kind)]
                safe fn poll(vote: bool) -> $result;
            }
            poll(vote)
        }

        #[doc = concat!("[`", stringify!($name), "`] among the lanes of `mask`.")]
        #[inline]
        pub fn $sync_name(mask: u32, vote: bool) -> $result {
            unsafe extern "C" {
                #[link_name = concat!("nvvm.vote.", $kind, ".sync")]
                safe fn poll(mask: u32, vote: bool) -> $result;
            }
            poll(mask, vote)
        }
    )*};
}

votes! {
    vxr_vote_all, vxr_vote_all_sync -> bool = "all", "Whether every lane voted `true`.";
    vxr_vote_any, vxr_vote_any_sync -> bool = "any", "Whether any lane voted `true`.";
    vxr_ballot, vxr_ballot_sync -> u32 = "ballot", "The mask of the lanes that voted `true`.";
}

/// The mask of the lanes that have arrived here together.
#[inline]
pub fn vxr_active_mask() -> u32 {
    unsafe extern "C" {
        #[link_name = "nvvm.activemask"]
        safe fn active_mask() -> u32;
    }
    active_mask()
}

/// Waits for the lanes of `mask`, and makes their stores visible.
#[inline]
pub fn vxr_sync_warp(mask: u32) {
    unsafe extern "C" {
        #[link_name = "nvvm.bar.warp.sync"]
        safe fn sync_warp(mask: u32);
    }
    sync_warp(mask);
}
