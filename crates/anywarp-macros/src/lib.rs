//! The derives of `anywarp`, which re-exports them under its `derive` feature.
//!
//! Each implements an unsafe trait, and so checks at compile time all that the trait promises.

mod shape;

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use quote::quote;
use shape::{Repr, Shape};

fn derive(input: TokenStream, expand: fn(&Shape) -> syn::Result<Tokens>) -> TokenStream {
    let expanded = syn::parse(input).and_then(Shape::new).and_then(|shape| expand(&shape));
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// For a struct whose fields are all `DeviceCopy`, or an enum with no fields.
#[proc_macro_derive(DeviceCopy)]
pub fn device_copy(input: TokenStream) -> TokenStream {
    derive(input, |shape| {
        let name = quote!(::anywarp::DeviceCopy);
        Ok(shape.implement(&name, &name, quote!()))
    })
}

/// For a `#[repr(C)]` or `#[repr(transparent)]` struct whose fields are all `DeviceRepr`, or an
/// enum with no fields and an integer `repr`. It also lets a kernel take the type by value.
#[proc_macro_derive(DeviceRepr)]
pub fn device_repr(input: TokenStream) -> TokenStream {
    derive(input, |shape| {
        let name = quote!(::anywarp::DeviceRepr);
        let info = match shape.fixed_layout()? {
            Repr::C => {
                let fields = shape.field_infos();
                quote! {
                    const INFO: ::anywarp::TypeInfo =
                        ::anywarp::TypeInfo::of_fields::<Self>(const { &[#fields] });
                }
            }
            Repr::Same(inner) => quote!(const INFO: ::anywarp::TypeInfo = <#inner as #name>::INFO;),
        };
        let repr = shape.implement(&name, &name, quote!(type Inner = Self; #info));
        let by_value = quote! {
            fn as_kernel_arg_ptr(&self) -> *mut ::core::ffi::c_void {
                ::core::ptr::from_ref(self).cast_mut().cast()
            }

            fn describe(&self) -> ::anywarp::ArgInfo<'_> {
                ::anywarp::ArgInfo::value::<Self>()
            }
        };
        let arg = shape.implement(&quote!(::anywarp::KernelArg), &name, by_value);
        Ok(quote!(#repr #arg))
    })
}

/// For a `#[repr(transparent)]` struct around a `DType`.
#[proc_macro_derive(DType)]
pub fn dtype(input: TokenStream) -> TokenStream {
    derive(input, |shape| {
        let name = quote!(::anywarp::DType);
        match shape.fixed_layout() {
            Ok(Repr::Same(inner)) if shape.is_struct() => {
                let element =
                    quote!(const ELEMENT: ::anywarp::ElementType = <#inner as #name>::ELEMENT;);
                Ok(shape.implement(&name, &name, element))
            }
            _ => Err(shape.error("`DType` needs a #[repr(transparent)] struct with one field")),
        }
    })
}

/// For a struct whose fields are all `AnyBitPattern`. It also implements `Zeroable`.
#[proc_macro_derive(AnyBitPattern)]
pub fn any_bit_pattern(input: TokenStream) -> TokenStream {
    derive(input, |shape| {
        if !shape.is_struct() {
            return Err(shape.error("not every bit pattern is a valid enum"));
        }
        let name = quote!(::anywarp::AnyBitPattern);
        let both = [quote!(::anywarp::Zeroable), name.clone()];
        Ok(both.iter().map(|implemented| shape.implement(implemented, &name, quote!())).collect())
    })
}

/// For a type with a fixed layout and no padding, whose fields are all `NoUninit`.
#[proc_macro_derive(NoUninit)]
pub fn no_uninit(input: TokenStream) -> TokenStream {
    derive(input, |shape| {
        let name = quote!(::anywarp::NoUninit);
        let (check, implementation) =
            (shape.assert_no_padding()?, shape.implement(&name, &name, quote!()));
        Ok(quote!(#check #implementation))
    })
}
