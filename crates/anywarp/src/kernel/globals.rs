//! A module's `__device__` and `__constant__` variables, as buffers.

use crate::loaded::Loaded;
use crate::types::{difference, same, type_text};
use crate::{
    AnyBitPattern, DeviceBuffer, DeviceRepr, Error, Module, NoUninit, RawDeviceBuffer,
    ReadOnlyBuffer, Result,
};
use anywarp_code::names;
use anywarp_hal::{self as hal, Cause, Class, Field, Mode, Type};

struct Found {
    raw: RawDeviceBuffer,
    element: Type,
    fields: Vec<Field>,
    is_writable: bool,
}

impl Found {
    fn typed<T: DeviceRepr + AnyBitPattern + NoUninit>(
        self,
        name: &str,
    ) -> Result<DeviceBuffer<T>> {
        if self.element.class != Class::Unknown && !same(self.element, T::INFO.ty) {
            let held = type_text(self.element, "a struct");
            let asked = type_text(T::INFO.ty, std::any::type_name::<T>());
            return Err(Error::invalid(format!("the global `{name}` holds {held}, not {asked}")));
        }
        if let Some(difference) =
            difference((self.element, &self.fields), (T::INFO.ty, T::INFO.fields))
        {
            let asked = std::any::type_name::<T>();
            return Err(Error::invalid(format!(
                "the global `{name}` has other fields than {asked}\n  {difference}"
            )));
        }
        // SAFETY: any bytes are a valid `T`, and it has no padding that another handle could read.
        // `global` refuses a constant, and `read_only_global` lends it only for reading.
        Ok(unsafe { DeviceBuffer::from_raw(self.raw)? })
    }
}

impl Module {
    /// A `__device__` or `__constant__` variable, as a buffer of its elements. Copies to and from
    /// it are ordered against the module's launches. A variable that is `const` is refused.
    pub fn global<T: DeviceRepr + AnyBitPattern + NoUninit>(
        &self,
        name: &str,
    ) -> Result<DeviceBuffer<T>> {
        self.find_writable(name)?.typed(name)
    }

    /// Like [`global`](Self::global), for a variable that may be `const`.
    pub fn read_only_global<T: DeviceRepr + AnyBitPattern + NoUninit>(
        &self,
        name: &str,
    ) -> Result<ReadOnlyBuffer<T>> {
        self.find_global(name)?.typed(name).map(DeviceBuffer::into_read_only)
    }

    /// The bytes of a `__device__` or `__constant__` variable.
    pub fn raw_global(&self, name: &str) -> Result<RawDeviceBuffer> {
        self.find_global(name).map(|found| found.raw)
    }

    #[cfg(feature = "tune")]
    pub(crate) fn writable_global(&self, name: &str) -> Result<RawDeviceBuffer> {
        self.find_writable(name).map(|found| found.raw)
    }

    fn find_writable(&self, name: &str) -> Result<Found> {
        let found = self.find_global(name)?;
        if !found.is_writable {
            return Err(Error::invalid(format!(
                "the global `{name}` is const; use `read_only_global`"
            )));
        }
        Ok(found)
    }

    fn find_global(&self, name: &str) -> Result<Found> {
        if let Some(unit) = self.unit_with_global(name)? {
            return unit.find_global(name);
        }
        let Loaded { code, native, variables, constants, .. } = &*self.loaded;
        let known = || code.globals.iter().map(|global| &*global.name);
        let absent = || {
            let error = hal::Error::new(
                Cause::NotFound,
                format!("there is no device global named `{name}`"),
            );
            Error(names::suggest(known(), name).into_iter().fold(error, hal::Error::note))
        };
        let global = names::find(known(), name)?.map(|at| &code.globals[at]);
        if global.is_none() && !code.is_opaque {
            return Err(absent());
        }
        let symbol = global.map_or(name, |global| &global.symbol);
        // SAFETY: the module is loaded while `self` is alive.
        let found = self.context.state().call(|backend| unsafe { backend.global(*native, symbol) });
        let hal::Global { address, bytes, is_writable } = found
            .map_err(|error| if error.0.cause() == Cause::NotFound { absent() } else { error })?;
        let key = variables
            .filter(|_| global.is_none_or(|global| global.device == Mode::Write))
            .unwrap_or(*constants);
        Ok(Found {
            raw: RawDeviceBuffer::global(&self.context, &self.loaded, address, bytes, key),
            element: global.map_or(Type::UNKNOWN, |global| global.element),
            fields: global.map(|global| global.fields.clone()).unwrap_or_default(),
            is_writable: is_writable && global.is_none_or(|global| global.host == Mode::Write),
        })
    }
}
