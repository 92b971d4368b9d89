//! The one table of element types, shared by signatures, buffers and file formats.

/// Hands the table of element types to the macro `$then`.
///
/// A row is `Variant = code, size, "Rust name", "C++ name", "NumPy type code";`. The codes are
/// stored in compiled kernels, so they never change.
#[macro_export]
macro_rules! element_table {
    ($then:ident) => {
        $then! {
            Bool = 1, 1, "bool", "bool", "b1";
            I8 = 2, 1, "i8", "signed char", "i1";
            U8 = 3, 1, "u8", "unsigned char", "u1";
            I16 = 4, 2, "i16", "short", "i2";
            U16 = 5, 2, "u16", "unsigned short", "u2";
            I32 = 6, 4, "i32", "int", "i4";
            U32 = 7, 4, "u32", "unsigned int", "u4";
            I64 = 8, 8, "i64", "long long", "i8";
            U64 = 9, 8, "u64", "unsigned long long", "u8";
            F16 = 10, 2, "f16", "__half", "f2";
            Bf16 = 11, 2, "bf16", "__nv_bfloat16", "u2";
            F32 = 12, 4, "f32", "float", "f4";
            F64 = 13, 8, "f64", "double", "f8";
            F8E4M3 = 14, 1, "f8e4m3", "__nv_fp8_e4m3", "u1";
            F8E5M2 = 15, 1, "f8e5m2", "__nv_fp8_e5m2", "u1";
        }
    };
}

macro_rules! define {
    ($($variant:ident = $code:literal, $size:literal, $rust:literal, $cpp:literal, $npy:literal;)*) => {
        /// A scalar type that host and device both know.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Element {
            $(#[doc = concat!("`", $cpp, "`")] $variant = $code,)*
        }

        impl Element {
            /// Every element type.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its size in bytes, which is also its alignment.
            pub const fn size(self) -> usize {
                match self { $(Self::$variant => $size,)* }
            }

            /// Its name in Rust.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $rust,)* }
            }

            /// Its name in CUDA C++.
            pub const fn cpp_name(self) -> &'static str {
                match self { $(Self::$variant => $cpp,)* }
            }

            /// The element type with this stored code.
            pub const fn from_code(code: u8) -> Option<Self> {
                match code { $($code => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

element_table!(define);
