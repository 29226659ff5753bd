package io.monodon.lance.index.stem;

import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.tartarus.snowball.SnowballStemmer;
import org.tartarus.snowball.ext.ArabicStemmer;
import org.tartarus.snowball.ext.GreekStemmer;
import org.tartarus.snowball.ext.HungarianStemmer;
import org.tartarus.snowball.ext.ItalianStemmer;
import org.tartarus.snowball.ext.PortugueseStemmer;
import org.tartarus.snowball.ext.RomanianStemmer;
import org.tartarus.snowball.ext.RussianStemmer;
import org.tartarus.snowball.ext.SpanishStemmer;
import org.tartarus.snowball.ext.TamilStemmer;
import org.tartarus.snowball.ext.TurkishStemmer;

/// Lance stems by Snowball 3.1. Lucene's stemmers are from before 3.0, and serve where the rules have changed little.
public enum Language {
    ENGLISH,
    ARABIC,
    DANISH,
    DUTCH,
    FINNISH,
    FRENCH,
    GERMAN,
    GREEK,
    HUNGARIAN,
    ITALIAN,
    NORWEGIAN,
    PORTUGUESE,
    ROMANIAN,
    RUSSIAN,
    SPANISH,
    SWEDISH,
    TAMIL,
    TURKISH;

    private static final Pattern ITALIAN_ELISION =
            Pattern.compile("^(?:[dlmstv]|all|dall|dell|gl|nell|quell|quest|sull|tutt|un)'(?!\\z)");

    /// Its name among an index's parameters.
    public String label() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }

    /// A stemmer for one thread.
    public UnaryOperator<String> stemmer() {
        return switch (this) {
            case ENGLISH -> EnglishStemmer::stem;
            case DANISH -> NordicStemmers::danish;
            case NORWEGIAN -> NordicStemmers::norwegian;
            case SWEDISH -> NordicStemmers::swedish;
            case DUTCH -> DutchStemmer::stem;
            case FINNISH -> FinnishStemmer::stem;
            case FRENCH -> FrenchStemmer::stem;
            case GERMAN -> GermanStemmer::stem;
            case ARABIC -> lucene(new ArabicStemmer());
            case HUNGARIAN -> lucene(new HungarianStemmer());
            case PORTUGUESE -> lucene(new PortugueseStemmer());
            case ROMANIAN -> lucene(new RomanianStemmer());
            case RUSSIAN -> lucene(new RussianStemmer());
            case TAMIL -> lucene(new TamilStemmer());
            case GREEK -> greek(lucene(new GreekStemmer()));
            case SPANISH -> spanish(lucene(new SpanishStemmer()));
            case ITALIAN -> italian(lucene(new ItalianStemmer()));
            case TURKISH -> turkish(lucene(new TurkishStemmer()));
        };
    }

    /// The English stemmer of Lance 7, which is Snowball 2's.
    public static UnaryOperator<String> olderEnglishStemmer() {
        return lucene(new org.tartarus.snowball.ext.EnglishStemmer());
    }

    private static UnaryOperator<String> lucene(SnowballStemmer stemmer) {
        return word -> {
            stemmer.setCurrent(word);
            stemmer.stem();
            return stemmer.getCurrent();
        };
    }

    /// The older rules left nothing of one word.
    private static UnaryOperator<String> greek(UnaryOperator<String> older) {
        return word -> {
            String stem = older.apply(word);
            return stem.isEmpty() && word.matches("(?iu)[ιί]σ[αά]") ? "ισ" : stem;
        };
    }

    /// `-ación` and `-ución` may lack their accent.
    private static UnaryOperator<String> spanish(UnaryOperator<String> older) {
        return word -> {
            if (word.endsWith("acion") || word.endsWith("ucion")) {
                String stem = older.apply(word.substring(0, word.length() - 2) + "ón");
                return stem.length() < word.length() ? stem : older.apply(word);
            }
            return older.apply(word);
        };
    }

    private static UnaryOperator<String> italian(UnaryOperator<String> older) {
        return word -> older.apply(ITALIAN_ELISION.matcher(word).replaceFirst(""));
    }

    /// An apostrophe sets a name apart from its endings.
    private static UnaryOperator<String> turkish(UnaryOperator<String> older) {
        return word -> {
            String unquoted = word.startsWith("'") ? word.replaceFirst("^'+", "") : word;
            int apostrophe = unquoted.indexOf('\'', 2);
            return older.apply(apostrophe < 0 ? unquoted : unquoted.substring(0, apostrophe));
        };
    }
}
