package io.monodon.lance.index.stem;

/// The Danish, Norwegian and Swedish stemmers of Snowball 3.1.
final class NordicStemmers {
    private static final String DANISH = "hed ethed ered e erede ende erende ene erne ere en heden eren er heder erer"
            + " heds es endes erendes enes ernes eres ens hedens erens ers ets erets et eret s";
    private static final String NORWEGIAN = "a e ede ande ende ane ene hetene en heten ar er heter as es edes endes"
            + " enes hetenes ens hetens ets et het ast ers s erte ert";
    private static final String SWEDISH = "a arna erna heterna orna ad e ade ande arne are aste en anden aren heten ern"
            + " ar er heter or as arnas ernas ornas es ades andes ens arens hetens erns at andet het ast s et";
    /// After these, a Swedish `et` is part of the stem.
    private static final String KEEP_ET =
            "h iet uit fab cit dit alit ilit mit nit pit rit sit tit ivit kvit xit kom rak pak stak";

    private NordicStemmers() {}

    static String danish(String text) {
        var word = new Word(text, "aeiouyæåø");
        int region = regionOf(word);
        String suffix = word.suffix(region, DANISH);
        if (!suffix.equals("s") || word.is(word.length() - 2, "abcdfghjklmnoprtvyzå'")) {
            word.replace(region, suffix, "");
        }
        shortenPair(word, region, "gd dt gt kt");
        word.replace(0, "igst", "ig");
        if (word.drop(region, "ig lig elig els")) {
            shortenPair(word, region, "gd dt gt kt");
        } else {
            word.replace(region, "løst", "løs");
        }
        int last = word.length() - 1;
        if (last >= region && word.is(last, "bdfgklmnprst") && word.at(last - 1) == word.at(last)) {
            word.dropLast();
        }
        word.drop(0, text.length() < 3 ? "" : "'");
        return word.toString();
    }

    static String norwegian(String text) {
        var word = new Word(text, "aeêioòóôuyæåø");
        int region = regionOf(word);
        String suffix = word.suffix(region, NORWEGIAN);
        int before = word.startOf(suffix) - 1;
        boolean fits = switch (suffix) {
            case "ers" ->
                word.follows(suffix, "giv hav skap") || !word.follows(suffix, "amm ast ind kap kk lt nk omm pp v øst");
            case "s" ->
                word.is(before, "bcdfghjlmnoptvyz")
                        || (word.is(before, "r") && !word.is(before - 1, "e"))
                        || (word.is(before, "k") && word.isConsonant(before - 1));
            default -> true;
        };
        if (fits) {
            word.replace(region, suffix, suffix.startsWith("ert") ? "er" : "");
        }
        shortenPair(word, region, "dt vt");
        word.drop(region, "leg eleg ig eig lig elig els lov elov slov hetslov");
        word.drop(0, text.length() < 3 ? "" : "'");
        return word.toString();
    }

    static String swedish(String text) {
        var word = new Word(text, "aeiouyäåö");
        int region = Math.max(3, word.regionAfter(0));
        String suffix = word.suffix(region, SWEDISH);
        if (suffix.equals("s") && word.follows(suffix, "et") && isArticle(word, "ets")) {
            word.drop(0, "ets");
        } else if (suffix.equals("s")
                ? word.is(word.length() - 2, "bcdfghjklmnoprtvy")
                : !suffix.equals("et") || isArticle(word, suffix)) {
            word.replace(region, suffix, "");
        }
        shortenPair(word, region, "dd gd nn dt gt kt tt");
        if (!word.drop(region, "lig ig els")) {
            shortenPair(word, region, word.is(word.length() - 4, "iklnprtuv") ? "öst fullt" : "fullt");
        }
        return word.toString();
    }

    private static boolean isArticle(Word word, String suffix) {
        int start = word.startOf(suffix);
        return start > 2 && word.isConsonant(start - 1) && word.isVowel(start - 2) && !word.follows(suffix, KEEP_ET);
    }

    /// An apostrophe sets an ending apart from an acronym.
    private static int regionOf(Word word) {
        int apostrophe = word.toString().indexOf('\'');
        return Math.max(3, apostrophe < 0 ? word.regionAfter(0) : apostrophe + 1);
    }

    private static void shortenPair(Word word, int region, String pairs) {
        if (!word.suffix(region, pairs).isEmpty()) {
            word.dropLast();
        }
    }
}
