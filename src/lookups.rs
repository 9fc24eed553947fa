//! Where a static binary looks up the names of hosts and users.

use std::ffi::{c_char, c_int};

unsafe extern "C" {
    fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
}

/// Keeps a static glibc to the sources that are built into it. For any other in
/// `/etc/nsswitch.conf` it would load the machine's module with a second C library, and can crash.
pub fn keep_to_built_in_sources() {
    if cfg!(target_feature = "crt-static") {
        for (database, sources) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
            // SAFETY: both are C strings that last, and no other thread has started.
            unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
        }
    }
}
