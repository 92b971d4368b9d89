//! What the derives need to know of a type: its fields and its `repr`.

use proc_macro2::TokenStream as Tokens;
use quote::{ToTokens, quote};
use syn::ext::IdentExt as _;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Member, Meta, Token, Type, parse_quote};

const INTEGERS: &[&str] = &["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"];

pub(crate) struct Shape {
    input: DeriveInput,
    fields: Vec<Type>,
    reprs: Vec<String>,
}

/// A layout that C++ can share.
pub(crate) enum Repr {
    /// That of a C struct.
    C,
    /// That of another type.
    Same(Tokens),
}

impl Shape {
    pub(crate) fn new(input: DeriveInput) -> syn::Result<Self> {
        let fields = match &input.data {
            Data::Struct(data) => data.fields.iter().map(|field| field.ty.clone()).collect(),
            Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
                Vec::new()
            }
            _ => {
                return Err(syn::Error::new_spanned(
                    &input.ident,
                    "only a struct, or an enum with no fields, can go on a device",
                ));
            }
        };
        let mut reprs = Vec::new();
        for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr")) {
            let parts =
                attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
            reprs.extend(
                parts.iter().filter_map(|part| Some(part.path().get_ident()?.unraw().to_string())),
            );
        }
        Ok(Self { input, fields, reprs })
    }

    pub(crate) fn is_struct(&self) -> bool {
        matches!(self.input.data, Data::Struct(_))
    }

    pub(crate) fn error(&self, message: &str) -> syn::Error {
        syn::Error::new_spanned(&self.input.ident, message)
    }

    pub(crate) fn fixed_layout(&self) -> syn::Result<Repr> {
        let has = |repr: &str| self.reprs.iter().any(|found| found == repr);
        if !self.is_struct() {
            let integer = INTEGERS.iter().find(|integer| has(integer) && !has("align"));
            let integer = integer.ok_or_else(|| {
                self.error("the enum needs an integer repr, such as #[repr(i32)]")
            })?;
            let integer = quote::format_ident!("{integer}");
            return Ok(Repr::Same(quote!(::core::primitive::#integer)));
        }
        match &self.fields[..] {
            [inner] if has("transparent") => Ok(Repr::Same(inner.to_token_stream())),
            _ if has("C") => Ok(Repr::C),
            _ => Err(self.error("the struct needs #[repr(C)], or Rust may reorder its fields")),
        }
    }

    /// An `unsafe impl` that holds if every field has the trait `bound`.
    pub(crate) fn implement(&self, implemented: &Tokens, bound: &Tokens, items: Tokens) -> Tokens {
        let mut generics = self.input.generics.clone();
        let params: Vec<_> = generics.type_params().map(|param| param.ident.clone()).collect();
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.extend(
            self.fields.iter().map(|field| -> syn::WherePredicate { parse_quote!(#field: #bound) }),
        );
        predicates.extend(
            params.iter().map(|param| -> syn::WherePredicate { parse_quote!(#param: #bound) }),
        );
        let (name, (declared, used, bounds)) = (&self.input.ident, generics.split_for_impl());
        quote!(unsafe impl #declared #implemented for #name #used #bounds { #items })
    }

    /// A `FieldInfo` for each field of a struct, with commas between them.
    pub(crate) fn field_infos(&self) -> Tokens {
        let Data::Struct(data) = &self.input.data else { return quote!() };
        let infos = data.fields.members().zip(&self.fields).map(|(member, ty)| {
            let name = match &member {
                Member::Named(name) => name.unraw().to_string(),
                Member::Unnamed(place) => place.index.to_string(),
            };
            quote!(::anywarp::generated::FieldInfo::new::<#ty>(#name, ::core::mem::offset_of!(Self, #member)))
        });
        quote!(#(#infos),*)
    }

    pub(crate) fn assert_no_padding(&self) -> syn::Result<Tokens> {
        if let Repr::Same(_) = self.fixed_layout()? {
            return Ok(quote!());
        }
        if !self.input.generics.params.is_empty() {
            return Err(self.error("a generic struct can't be checked for padding"));
        }
        let (name, fields) = (&self.input.ident, &self.fields);
        Ok(quote! {
            const _: () = ::core::assert!(
                ::core::mem::size_of::<#name>() == 0 #(+ ::core::mem::size_of::<#fields>())*,
                "the struct has padding; fill it with a field",
            );
        })
    }
}
