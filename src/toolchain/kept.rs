//! A built program that is stored beside its workshop, and so cannot borrow it.

use std::sync::Arc;

use super::build::Site;
use super::program::Product;
use super::project::Plan;
use super::recipe::Recipe;
use super::workshop::Toolchain;
use super::{Program, Workshop};
use crate::model::Files;

pub struct Kept {
    files: Files,
    toolchain: Toolchain,
    plan: Plan,
    recipe: Option<Recipe>,
    product: Arc<Product>,
}

impl Program<'_> {
    pub fn keep(self) -> Kept {
        let Site { files, toolchain, plan, recipe, .. } = self.site;
        Kept { files, toolchain, plan, recipe, product: self.product }
    }
}

impl Kept {
    /// The workshop must be the one that built it.
    pub fn in_workshop<'a>(&self, workshop: &'a Workshop) -> Program<'a> {
        let site = Site {
            workshop,
            files: self.files.clone(),
            toolchain: self.toolchain.clone(),
            plan: self.plan.clone(),
            recipe: self.recipe.clone(),
        };
        Program::new(site, Arc::clone(&self.product), Vec::new())
    }
}
