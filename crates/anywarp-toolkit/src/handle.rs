//! Handles. Each is a key of one table, so a null, freed or foreign one is simply not found.

use crate::abi::CUcontext;
use crate::device::CURRENT_CONTEXT;
use crate::status::{Result, Status};
use std::any::Any;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// What a handle can name.
pub(crate) trait Object: Any + Send + Sync {
    /// The status for a handle that names no such thing.
    const UNKNOWN: Status;
    /// Whether resetting the device destroys it.
    const IS_THE_DEVICES: bool = true;
}

struct Entry {
    object: Arc<dyn Any + Send + Sync>,
    is_the_devices: bool,
    /// The context that was current when it was made.
    context: CUcontext,
}

static TABLE: RwLock<BTreeMap<usize, Entry>> = RwLock::new(BTreeMap::new());

fn entries() -> RwLockReadGuard<'static, BTreeMap<usize, Entry>> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner)
}

fn table() -> RwLockWriteGuard<'static, BTreeMap<usize, Entry>> {
    TABLE.write().unwrap_or_else(PoisonError::into_inner)
}

/// What C sees as a pointer to a struct that it knows nothing of.
#[repr(transparent)]
pub(crate) struct Handle<T>(pub(crate) usize, PhantomData<fn() -> T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Handle<T> {
    pub(crate) const NULL: Self = Self::of(0);

    pub(crate) const fn of(number: usize) -> Self {
        Self(number, PhantomData)
    }
}

impl<T: Object> Handle<T> {
    pub(crate) fn new(object: impl Into<Arc<T>>) -> Self {
        // No number is used twice, and none is an address that a process can have.
        static NEXT: AtomicUsize = AtomicUsize::new(1 << 58);
        Self::at(NEXT.fetch_add(16, Relaxed), object)
    }

    /// A handle that is the address of something which lives as long as the object.
    pub(crate) fn at(number: usize, object: impl Into<Arc<T>>) -> Self {
        let entry = Entry {
            object: object.into(),
            is_the_devices: T::IS_THE_DEVICES,
            context: CURRENT_CONTEXT.get(),
        };
        table().insert(number, entry);
        Self::of(number)
    }

    pub(crate) fn get(self) -> Result<Arc<T>> {
        entries().get(&self.0).and_then(|it| it.object.clone().downcast().ok()).ok_or(T::UNKNOWN)
    }

    /// The context that was current when it was made.
    pub(crate) fn context(self) -> Option<CUcontext> {
        entries().get(&self.0).map(|it| it.context)
    }

    /// All the handles of this type.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let entries = entries();
        let all = entries.iter().filter(|(_, it)| it.object.is::<T>());
        Vec::from_iter(all.map(|it| Self::of(*it.0))).into_iter()
    }

    /// Those that were made while a context was current.
    pub(crate) fn made_in(context: CUcontext) -> impl Iterator<Item = Self> {
        Self::all().filter(move |it| it.context() == Some(context))
    }

    /// Ends the handle.
    pub(crate) fn take(self) -> Result<Arc<T>> {
        // This copy keeps the object's destructor from running under the table's lock.
        let object = self.get()?;
        table().remove(&self.0).map(|_| object).ok_or(T::UNKNOWN)
    }
}

/// Ends the handles of all that belongs to the device.
pub(crate) fn forget_the_devices() {
    let mut table = table();
    let all = std::mem::take(&mut *table).into_iter();
    let (ended, kept): (BTreeMap<_, _>, _) = all.partition(|(_, it)| it.is_the_devices);
    *table = kept;
    drop(table);
    drop(ended);
}
