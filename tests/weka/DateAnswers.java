import java.io.*;
import java.text.SimpleDateFormat;
import java.util.Date;
import weka.core.Instances;

/** Reads lines of a pattern, a tab and a text. Prints the date that Weka's ARFF reader makes of each, or "error". */
class DateAnswers {
    public static void main(String[] arguments) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in));
        var iso = new SimpleDateFormat("yyyy-MM-dd'T'HH:mm:ss.SSS");
        for (String line; (line = lines.readLine()) != null; ) {
            String[] parts = line.split("\t");
            String arff = "@relation r\n@attribute d date \"" + parts[0] + "\"\n@data\n\"" + parts[1] + "\"\n";
            try {
                System.out.println(iso.format(new Date((long) new Instances(new StringReader(arff)).get(0).value(0))));
            } catch (Exception error) {
                System.out.println("error");
            }
        }
    }
}
