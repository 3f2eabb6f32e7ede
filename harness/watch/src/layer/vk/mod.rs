//! The few Vulkan structures and constants that the layer uses. Names are ash's, against which a test checks each.

use std::ffi::{CStr, c_char, c_void};

pub type Handle = u64;
pub type VkResult = i32;
pub type Command = unsafe extern "system" fn();
/// A pointer that is only passed on.
pub type Opaque = *const c_void;

/// An instance, physical device, device, queue or command buffer.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dispatchable(usize);

impl Dispatchable {
    pub const NULL: Self = Self(0);

    /// The loader's table, which an instance shares with its physical devices, and a device with its children.
    ///
    /// # Safety
    ///
    /// The handle must be null, or its object alive.
    pub unsafe fn key(self) -> usize {
        // SAFETY: the loader's interface puts that pointer at the start of every dispatchable object.
        if self.0 == 0 { 0 } else { unsafe { *(self.0 as *const usize) } }
    }

    /// Gives a command buffer that the layer made itself its device's table, as the loader does for the program's.
    ///
    /// # Safety
    ///
    /// Both must be alive.
    pub unsafe fn adopt(self, child: Self) {
        // SAFETY: as for `key`.
        unsafe { *(child.0 as *mut usize) = self.key() }
    }
}

/// A pointer from the arguments of a Vulkan call.
///
/// None is kept past the call. Reading is sound wherever the specification has the
/// driver read the same memory, so a member that the specification says is ignored must never be followed.
#[repr(transparent)]
pub struct Ptr<T>(*const T);

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl<T> Ptr<T> {
    pub const NULL: Self = Self(std::ptr::null());

    /// For a call of the layer's own.
    ///
    /// # Safety
    ///
    /// What it points to must stay where it is for as long as the pointer is used.
    pub unsafe fn new<U>(pointer: *const U) -> Self {
        Self(pointer.cast())
    }

    pub fn get(&self) -> Option<&T> {
        // SAFETY: see the type.
        unsafe { self.0.as_ref() }
    }

    /// # Safety
    ///
    /// `count` must be at most the member or argument that the specification names as this array's length.
    pub unsafe fn slice(&self, count: impl TryInto<usize>) -> &[T] {
        match count.try_into() {
            // SAFETY: see the type, and the caller's promise.
            Ok(count @ 1..) if !self.0.is_null() => unsafe { std::slice::from_raw_parts(self.0, count) },
            _ => &[],
        }
    }

    pub fn raw(self) -> *const T {
        self.0
    }
}

impl Ptr<u8> {
    /// What the caller has put at this offset, which need not be aligned.
    ///
    /// # Safety
    ///
    /// The specification must have the driver read a `T` there.
    pub unsafe fn at<T: Copy>(self, offset: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.add(offset).cast::<T>().read_unaligned() }
    }
}

impl Ptr<c_char> {
    pub fn text(self) -> Option<String> {
        // SAFETY: see the type. Vulkan's strings end in a zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into_owned())
    }
}

impl Ptr<BaseInStructure> {
    /// The tag of each structure in a `pNext` chain.
    pub fn tags(&self) -> impl Iterator<Item = i32> {
        std::iter::successors(self.get(), |link| link.p_next.get()).map(|link| link.s_type)
    }

    /// The structure of this type in a `pNext` chain.
    pub fn find<T: Tagged>(&self) -> Option<&T> {
        let link = std::iter::successors(Some(self), |link| Some(&link.get()?.p_next))
            .find(|link| link.get().is_some_and(|it| it.s_type == T::S_TYPE))?;
        // SAFETY: its tag says that it is a `T`.
        unsafe { link.0.cast::<T>().as_ref() }
    }
}

/// It does not compile if one of the three becomes safe to call.
#[test]
#[deny(unused_unsafe)]
fn an_address_a_length_and_an_offset_are_followed_only_in_unsafe_code() {
    let (bytes, table) = ([1_u8, 2, 3], 7_usize);
    let pointer = Ptr(bytes.as_ptr());
    // SAFETY: it points to a word.
    assert_eq!(unsafe { Dispatchable(&raw const table as usize).key() }, 7);
    // SAFETY: there are three bytes.
    assert_eq!(unsafe { pointer.slice(2) }, [1, 2]);
    // SAFETY: as above.
    assert_eq!(unsafe { pointer.at::<[u8; 2]>(1) }, [2, 3]);
}

pub trait Tagged {
    const S_TYPE: i32;
}

/// A structure with a tag gets `s_type` and `p_next`. One that ends in `".."` leaves out its last members, and so is
/// never read as an array.
macro_rules! structures {
    ($($name:ident $(= $tag:literal)? { $($field:ident: $kind:ty,)* } $($partial:literal)?;)*) => {
        $(structure!($name $(= $tag)? { $($field: $kind,)* });)*

        #[test]
        #[allow(deprecated)]
        fn each_structure_is_laid_out_as_in_ash() {
            use std::mem::offset_of;
            fn size_of_member<S, M>(_: impl Fn(&S) -> &M) -> usize {
                size_of::<M>()
            }
            $(
                $(assert_eq!(
                    (offset_of!($name, $field), size_of::<$kind>()),
                    (offset_of!(ash::vk::$name, $field), size_of_member(|it: &ash::vk::$name| &it.$field)),
                    stringify!($name.$field)
                );)*
                $(assert_eq!(<ash::vk::$name as ash::vk::TaggedStructure>::STRUCTURE_TYPE.as_raw(), $tag);)?
                let is_whole = size_of::<$name>() == size_of::<ash::vk::$name>();
                assert_eq!(is_whole, stringify!($($partial)?).is_empty(), stringify!($name));
            )*
        }
    };
}

macro_rules! structure {
    ($name:ident = $tag:literal { $($field:ident: $kind:ty,)* }) => {
        structure!($name { s_type: i32, p_next: Ptr<BaseInStructure>, $($field: $kind,)* });

        impl Tagged for $name {
            const S_TYPE: i32 = $tag;
        }
    };
    ($name:ident { $($field:ident: $kind:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct $name {
            $(pub $field: $kind,)*
        }
    };
}

/// Gives each structure a method for an array that it points to, with the member that holds the array's length.
/// An array that Vulkan sometimes ignores does not belong here.
macro_rules! arrays {
    ($($name:ident.$method:ident = $pointer:ident[$count:ident]: $kind:ty;)*) => {
        $(impl $name {
            pub fn $method(&self) -> &[$kind] {
                // SAFETY: only the program fills in such a structure, and Vulkan has it give the array this length.
                unsafe { self.$pointer.slice(self.$count) }
            }
        })*
    };
}

/// Room for `VkPhysicalDeviceLimits`, of which nothing is read.
type Limits = [u64; 63];

/// `VkDescriptorDataEXT`, whose members are all pointers but for one address.
#[repr(C)]
#[derive(Clone, Copy)]
pub union DescriptorData {
    pointer: Ptr<u8>,
    _address: u64,
}

impl DescriptorData {
    /// `None` for a null descriptor.
    pub fn pointer(self) -> Option<Ptr<u8>> {
        // SAFETY: any bits make a pointer, and it is followed only for the descriptor types that have one.
        Some(unsafe { self.pointer }).filter(|pointer| !pointer.0.is_null())
    }
}

/// A structure of zeros, but for its tag and its chain.
pub fn blank<T: Tagged + Copy>(next: Opaque) -> T {
    // SAFETY: a tagged structure holds only numbers and pointers, and starts as a `BaseInStructure` does.
    unsafe {
        let mut structure: T = std::mem::zeroed();
        let head = (&raw mut structure).cast::<BaseInStructure>();
        ((*head).s_type, (*head).p_next) = (T::S_TYPE, Ptr(next.cast()));
        structure
    }
}

macro_rules! constants {
    ($($module:ident: $kind:ty as $theirs:ident { $($name:ident = $value:literal,)* })*) => {
        $(pub mod $module {
            $(pub const $name: $kind = $value;)*
        })*

        #[test]
        fn each_constant_is_as_in_ash() {
            $($(assert_eq!(ash::vk::$theirs::$name.as_raw(), $module::$name, stringify!($name));)*)*
        }
    };
}

mod addresses;
mod constants;
mod copying;
mod drawing;
mod objects;

pub use {addresses::*, constants::*, copying::*, drawing::*, objects::*};
