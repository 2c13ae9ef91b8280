//! Reading submissions from folders, archives and course platforms.
