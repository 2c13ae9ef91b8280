//! What a class file declares and refers to, by chapter 4 of the JVM's specification.

use crate::model::Bytes;

#[derive(Clone)]
pub struct Class {
    pub name: String,
    pub bytes: Bytes,
    /// The path of its source file.
    pub source: String,
}

/// A field or a method. Class names have slashes, as in `java/lang/System`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'a> {
    /// The class that the code names, which may only inherit the member.
    pub class: &'a str,
    pub name: &'a str,
}

#[derive(Debug, Default)]
pub struct ClassFile<'a> {
    pub name: &'a str,
    pub superclass: &'a str,
    pub is_abstract: bool,
    /// The names of the methods that it declares.
    pub methods: Vec<&'a str>,
    /// The fields and methods that its code uses, also through `::`.
    pub references: Vec<Member<'a>>,
    /// The classes that it names.
    pub classes: Vec<&'a str>,
    /// Its string constants, after the compiler has joined `"a" + "b"`.
    pub strings: Vec<&'a str>,
    /// Every text of the constant pool, the generic types of variables among them.
    pub texts: Vec<&'a str>,
}

const ACC_ABSTRACT: usize = 0x400;

/// An entry of the constant pool. The numbers are indices of other entries.
#[derive(Clone, Copy)]
enum Constant<'a> {
    Text(&'a str),
    Class(usize),
    String(usize),
    Reference { class: usize, name_and_type: usize },
    NameAndType { name: usize },
    Other,
}

impl<'a> ClassFile<'a> {
    /// `None` if it is cut short, or has a kind of constant that is newer than this reader.
    pub fn read(bytes: &'a [u8]) -> Option<ClassFile<'a>> {
        let mut reader = Reader(bytes.strip_prefix(b"\xca\xfe\xba\xbe")?);
        let _version = reader.take(4)?;
        let pool = reader.constant_pool()?;
        let text = |index: usize| match pool.get(index)? {
            Constant::Text(text) => Some(*text),
            _ => None,
        };
        let name = |index: usize| match pool.get(index)? {
            Constant::Class(name) | Constant::NameAndType { name } => text(*name),
            _ => None,
        };
        let mut file = ClassFile {
            is_abstract: reader.number(2)? & ACC_ABSTRACT != 0,
            name: name(reader.number(2)?)?,
            // A module's description has none.
            superclass: name(reader.number(2)?).unwrap_or_default(),
            ..ClassFile::default()
        };
        let interfaces = reader.number(2)?;
        reader.take(2 * interfaces)?;
        let _fields = reader.member_names()?;
        file.methods = reader.member_names()?.into_iter().map(text).collect::<Option<_>>()?;
        for constant in &pool {
            match *constant {
                Constant::Class(index) => file.classes.push(text(index)?),
                Constant::Text(text) => file.texts.push(text),
                Constant::String(index) => file.strings.push(text(index)?),
                Constant::Reference { class, name_and_type } => {
                    file.references
                        .push(Member { class: name(class)?, name: name(name_and_type)? });
                }
                _ => {}
            }
        }
        Some(file)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |high, &low| high << 8 | usize::from(low)))
    }

    fn constant_pool(&mut self) -> Option<Vec<Constant<'a>>> {
        let count = self.number(2)?;
        // Indices start at 1.
        let mut pool = vec![Constant::Other];
        while pool.len() < count {
            let constant = match self.number(1)? {
                1 => {
                    let length = self.number(2)?;
                    // The JVM spells NUL and emoji in its own way. What stands before one is kept.
                    let start = self.take(length)?.utf8_chunks().next();
                    Constant::Text(start.map_or("", |chunk| chunk.valid()))
                }
                7 => Constant::Class(self.number(2)?),
                8 => Constant::String(self.number(2)?),
                9..=11 => {
                    Constant::Reference { class: self.number(2)?, name_and_type: self.number(2)? }
                }
                12 => {
                    let (name, _descriptor) = (self.number(2)?, self.number(2)?);
                    Constant::NameAndType { name }
                }
                // A long or a double takes two indices.
                5 | 6 => {
                    pool.push(Constant::Other);
                    self.skip(8)?
                }
                16 | 19 | 20 => self.skip(2)?,
                15 => self.skip(3)?,
                3 | 4 | 17 | 18 => self.skip(4)?,
                _ => return None,
            };
            pool.push(constant);
        }
        Some(pool)
    }

    fn skip(&mut self, bytes: usize) -> Option<Constant<'a>> {
        self.take(bytes).map(|_| Constant::Other)
    }

    /// Reads the table of fields or of methods, and gives the index of each one's name.
    fn member_names(&mut self) -> Option<Vec<usize>> {
        let mut names = Vec::new();
        for _ in 0..self.number(2)? {
            let (_flags, name, _descriptor) = (self.number(2)?, self.number(2)?, self.number(2)?);
            names.push(name);
            for _ in 0..self.number(2)? {
                let (_attribute, length) = (self.number(2)?, self.number(4)?);
                self.take(length)?;
            }
        }
        Some(names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// A class `A` with a long, the string "A", a reference to `A.f`, and the method `f`.
    const SMALL: &[u8] = b"\xca\xfe\xba\xbe\0\0\0\x34\0\x09\
        \x01\0\x01A\x07\0\x01\x05\0\0\0\0\0\0\0\x07\x01\0\x01f\x0c\0\x05\0\x05\x0a\0\x02\0\x06\x08\0\x01\
        \0\0\0\x02\0\0\0\0\0\0\0\x01\0\0\0\x05\0\x05\0\0";

    #[test]
    fn a_class_is_read_whole_or_not_at_all() {
        let file = ClassFile::read(SMALL).unwrap();
        assert_eq!((file.name, file.methods, file.strings), ("A", vec!["f"], vec!["A"]));
        assert_eq!(file.references, [Member { class: "A", name: "f" }]);
        assert!((0..SMALL.len()).all(|length| ClassFile::read(&SMALL[..length]).is_none()));
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn a_damaged_class_gives_only_texts_that_it_holds(at in 0..SMALL.len(), byte: u8) {
            let mut bytes = SMALL.to_vec();
            bytes[at] = byte;
            let texts = ClassFile::read(&bytes).map(|file| file.texts).unwrap_or_default();
            prop_assert!(texts.concat().len() < bytes.len());
        }
    }
}
