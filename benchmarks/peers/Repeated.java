import java.util.Random;
import weka.classifiers.Evaluation;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** Weka's J48, cross-validated ten times ten-fold on each file, in one JVM. */
public class Repeated {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            Instances data = DataSource.read(file);
            data.setClassIndex(data.numAttributes() - 1);
            for (int run = 1; run <= 10; run++) {
                Evaluation evaluation = new Evaluation(data);
                evaluation.crossValidateModel(new J48(), data, 10, new Random(run));
                System.out.println(file + " " + evaluation.pctCorrect());
            }
        }
    }
}
