//! Knobs: the named settings that a config is made of, and that a tuning file can set.

/// The most knobs that one config can have.
pub const MOST_KNOBS: usize = 9;

/// A config with its type erased: a number for each knob, and then zeros.
pub type Fields = [u64; MOST_KNOBS];

/// How one knob is written in a tuning file.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    /// The name of the config's field.
    pub name: &'static str,
    /// The words that stand for 0, 1, 2 and so on. A knob with none is written as a number.
    pub words: &'static [&'static str],
    /// The greatest number that its type holds.
    pub most: u64,
}

/// The type of a knob.
pub(crate) trait Setting: Copy {
    const WORDS: &'static [&'static str] = &[];
    const MOST: u64;

    fn from_number(number: u64) -> Self;
}

impl Setting for u32 {
    const MOST: u64 = Self::MAX as u64;

    fn from_number(number: u64) -> Self {
        number as Self
    }
}

impl Setting for u64 {
    const MOST: u64 = Self::MAX;

    fn from_number(number: u64) -> Self {
        number
    }
}

/// A struct of knobs. The `knobs!` macro implements this.
pub trait Knobs: Copy + PartialEq + 'static {
    /// Its section in a tuning file.
    const SECTION: &'static str;
    /// Its fields, in the order in which they are declared.
    const KNOBS: &'static [Knob];

    /// Erases its type.
    fn to_fields(&self) -> Fields;

    /// The inverse of [`to_fields`](Self::to_fields).
    fn from_fields(fields: &Fields) -> Self;
}

/// Declares a config. Each field becomes a knob of the named section in tuning files.
macro_rules! knobs {
    ($(#[$doc:meta])* pub struct $name:ident in $section:literal {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $crate::knobs::Knobs for $name {
            const SECTION: &'static str = $section;
            const KNOBS: &'static [$crate::knobs::Knob] = &[$($crate::knobs::Knob {
                name: stringify!($field),
                words: <$type as $crate::knobs::Setting>::WORDS,
                most: <$type as $crate::knobs::Setting>::MOST,
            }),*];

            fn to_fields(&self) -> $crate::knobs::Fields {
                let (mut fields, own) = ($crate::knobs::Fields::default(), [$(self.$field as u64),*]);
                fields[..own.len()].copy_from_slice(&own);
                fields
            }

            fn from_fields(&[$($field,)* ..]: &$crate::knobs::Fields) -> Self {
                Self { $($field: $crate::knobs::Setting::from_number($field)),* }
            }
        }
    };
}
pub(crate) use knobs;

/// Declares a config whose first knobs are `block_size` and `items_per_thread`.
macro_rules! tile_knobs {
    ($(#[$doc:meta])* pub struct $name:ident in $section:literal { $($others:tt)* }) => {
        $crate::knobs::knobs! {
            $(#[$doc])*
            pub struct $name in $section {
                /// Threads per block.
                block_size: u32,
                /// Items per thread.
                items_per_thread: u32,
                $($others)*
            }
        }

        impl $name {
            /// The items that one block works on.
            pub fn tile(&self) -> usize {
                self.block_size as usize * self.items_per_thread as usize
            }
        }
    };
}
pub(crate) use tile_knobs;

/// Declares an enum that can be the type of a knob, with the word for each variant.
macro_rules! choices {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $crate::knobs::Setting for $name {
            const WORDS: &'static [&'static str] = &[$($word),*];
            const MOST: u64 = Self::WORDS.len() as u64 - 1;

            fn from_number(number: u64) -> Self {
                [$(Self::$variant),*][number as usize]
            }
        }
    };
}
pub(crate) use choices;
