import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;

/** Reads a case, calls the student's code, and prints what it returns. Students can read this file. */
public class Main {
    /** Change this for another assignment. It may make objects, and call several of their methods. */
    private static Object call(Scanner input) {
        int[] numbers = new int[input.nextInt()];
        for (int index = 0; index < numbers.length; index++) {
            numbers[index] = input.nextInt();
        }
        return Solution.total(numbers);
    }

    public static void main(String[] arguments) throws IOException {
        Scanner input = new Scanner(new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
        // The first line is the case's name.
        input.nextLine();
        // What the student's code prints goes to standard error, and so is never taken for a result.
        PrintStream results = System.out;
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        try {
            results.println(String.valueOf(call(input)).replace("\n", "\\n"));
        } catch (Exception | ExceptionInInitializerError error) {
            error.printStackTrace();
            Throwable cause = error instanceof Error ? error.getCause() : error;
            results.println("raised " + cause.getClass().getSimpleName());
            results.println(cause == error ? cause : cause + ", while the class was being set up");
        }
        results.flush();
    }
}
