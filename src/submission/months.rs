//! The names of the months in the languages that course platforms are commonly set to.

use unicode_normalization::UnicodeNormalization;

/// For each month: its names as they stand in a date, and the abbreviations that are no prefix of
/// those or are a prefix of another month's too. Croatian `listopada` is in `month_number`.
const NAMES: [&str; 12] = [
    "january jan januar jänner janvier enero ene gennaio janeiro januari gener xaneiro ianuarie \
     tammikuuta stycznia styczeń ledna leden januára januarja siječnja ocak января январь січня \
     януари ιανουαρίου ינואר يناير",
    "february feb februar février febrero febbraio fevereiro februari febrer febreiro februarie \
     helmikuuta lutego luty února únor februára februarja veljače şubat февраля февраль лютого \
     февруари φεβρουαρίου פברואר فبراير",
    "march mar märz mrz mars marzo março maart mrt marts març martie maaliskuuta marca marzec března \
     březen március ožujka mart maret марта март березня μαρτίου מרץ مارس",
    "april apr avril abril aprile aprilie huhtikuuta kwietnia kwiecień dubna duben apríla aprila \
     április travnja nisan апреля апрель квітня април απριλίου אפריל أبريل",
    "may mai mayo maggio maio mei maj maig toukokuuta maja května květen mája május svibnja mayıs \
     мая май травня μαΐου מאי مايو",
    "june jun juni juin junio giugno junho juny xuño iunie kesäkuuta czerwca czerwiec června červen \
     júna junija június lipnja haziran июня июнь червня юни ιουνίου יוני يونيو",
    "july jul juli juillet julio luglio julho juliol xullo iulie heinäkuuta lipca lipiec července \
     červenec júla julija július srpnja temmuz июля июль липня юли ιουλίου יולי يوليو",
    "august aug août aout agosto augustus augusti agost elokuuta sierpnia sierpień srpna srpen \
     augusta avgusta augusztus kolovoza ağustos agustus августа серпня αυγούστου אוגוסט أغسطس",
    "september sep septembre septiembre setiembre settembre setembro setembre septembrie syyskuuta \
     września wrzesień září septembra szeptember rujna eylül сентября сентябрь вересня септември \
     σεπτεμβρίου ספטמבר سبتمبر",
    "october oct oktober octobre octubre ottobre outubro octombrie lokakuuta października październik \
     října říjen októbra oktobra október ekim октября октябрь жовтня октомври οκτωβρίου \
     אוקטובר أكتوبر",
    "november nov novembre noviembre novembro noiembrie marraskuuta listopadu novembra kasım ноября \
     ноябрь листопада ноември νοεμβρίου נובמבר نوفمبر",
    "december dec dezember décembre diciembre dicembre dezembro desember desembre decembro decembrie \
     joulukuuta grudnia grudzień prosince prosinec decembra prosinca aralık декабря декабрь грудня \
     декември δεκεμβρίου דצמבר ديسمبر",
];

const POLISH_WEEKDAYS: [&str; 7] =
    ["poniedziałek", "wtorek", "środa", "czwartek", "piątek", "sobota", "niedziela"];
const CROATIAN_WEEKDAYS: [&str; 7] =
    ["ponedjeljak", "utorak", "srijeda", "četvrtak", "petak", "subota", "nedjelja"];

/// The month that `word` names or abbreviates in `date`. `None` if it is unknown, or could be two.
pub fn month_number(word: &str, date: &str) -> Option<i8> {
    let word = word.to_lowercase().nfc().collect::<String>();
    // The same word is November in Polish and October in Croatian. Only the weekday tells which.
    if "listopada".starts_with(&word) {
        let has =
            |weekdays: [&str; 7]| weekdays.iter().any(|day| date.to_lowercase().contains(day));
        return has(POLISH_WEEKDAYS).then_some(11).or(has(CROATIAN_WEEKDAYS).then_some(10));
    }
    let only_month = |fits: &dyn Fn(&str) -> bool| {
        let mut months = (1..).zip(NAMES).filter(|(_, names)| names.split(' ').any(fits));
        months.next().filter(|_| months.next().is_none()).map(|(number, _)| number)
    };
    let is_abbreviated = |name: &str| word.chars().count() >= 3 && name.starts_with(&word);
    only_month(&|name| name == word).or_else(|| only_month(&is_abbreviated))
}
