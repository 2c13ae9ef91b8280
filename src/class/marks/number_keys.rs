//! Which reusable comment each number key gives. A comment keeps its number while it is on the
//! list, so that a key never comes to mean another comment because a third one left.

use std::collections::BTreeSet;
use std::sync::OnceLock;

const KEYS: usize = 9;

/// The id of a wording for each key, from 1 up.
pub type Assignment = [Option<String>; KEYS];

/// A wording was saved, on the list or off it. The fields are in the order that they sort by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing {
    pub time: String,
    pub change: String,
    pub wording: String,
    pub is_listed: bool,
}

#[derive(Default)]
pub struct NumberKeys {
    history: BTreeSet<Listing>,
    /// Worked out again from the history after a change arrives out of order.
    current: OnceLock<Assignment>,
}

impl NumberKeys {
    pub fn add(&mut self, listing: Listing) {
        let is_latest = self.history.last().is_none_or(|last| *last < listing);
        match self.current.get_mut() {
            Some(keys) if is_latest => apply(keys, &listing),
            _ => self.current = OnceLock::new(),
        }
        self.history.insert(listing);
    }

    pub fn assignment(&self) -> &Assignment {
        self.current.get_or_init(|| {
            let mut keys = Assignment::default();
            self.history.iter().for_each(|listing| apply(&mut keys, listing));
            keys
        })
    }
}

fn apply(keys: &mut Assignment, Listing { wording, is_listed, .. }: &Listing) {
    let own = keys.iter().position(|key| key.as_ref() == Some(wording));
    if let Some(index) = own.or_else(|| keys.iter().position(Option::is_none)) {
        keys[index] = is_listed.then(|| wording.clone());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
           #![proptest_config(crate::model::properties::seeded(256))]

           #[test]
           fn a_listed_comment_keeps_its_number_in_whatever_order_the_changes_are_read(
               changes in prop::collection::vec((0..14u8, any::<bool>()), 0..40),
           ) {
               let listing = |(time, (wording, is_listed)): (usize, (u8, bool))| Listing {
                   time: format!("{time:02}"),
                   change: String::new(),
                   wording: wording.to_string(),
                   is_listed,
               };
               let listings: Vec<Listing> = changes.into_iter().enumerate().map(listing).collect();
               let (mut forward, mut backward) = (NumberKeys::default(), NumberKeys::default());
               for (listing, reversed) in listings.iter().zip(listings.iter().rev()) {
                   let before = forward.assignment().clone();
                   forward.add(listing.clone());
                   for (was, now) in before.iter().zip(forward.assignment()) {
                       let has_left = !listing.is_listed && was.as_ref() == Some(&listing.wording);
                       let is_right = if has_left { now.is_none() } else { was.is_none() || was == now };
    prop_assert!(is_right);
                   }
                   backward.add(reversed.clone());
                   backward.assignment();
               }
               prop_assert_eq!(forward.assignment(), backward.assignment());
           }
       }
}
