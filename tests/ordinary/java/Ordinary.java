import java.io.*;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

/** The usual ways of a Java program. The argument chooses one. */
public class Ordinary {
    static void sum(Stream<String> words) {
        System.out.println(words.mapToLong(Long::parseLong).sum());
    }

    static void manyLines(OutputStream stream) {
        try (var out = new PrintWriter(stream)) {
            IntStream.range(0, 200_000).forEach(out::println);
        }
    }

    static long descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + depth;
    }

    public static void main(String[] arguments) throws Exception {
        Runnable deep = () -> System.out.println(descend(500_000));
        switch (arguments[0]) {
            case "scanner" -> sum(new Scanner(System.in).tokens());
            case "reader" -> sum(new BufferedReader(new InputStreamReader(System.in)).lines());
            case "available" -> System.out.write(System.in.readNBytes(System.in.available()));
            case "dev-stdin" -> sum(Files.lines(Path.of("/dev/stdin")));
            case "channel" -> {
                FileChannel in = new FileInputStream(FileDescriptor.in).getChannel();
                FileChannel out = new FileOutputStream(FileDescriptor.out).getChannel();
                out.write(in.map(FileChannel.MapMode.READ_ONLY, 0, in.size()));
                in.transferTo(0, in.size(), out);
            }
            case "dev-stdout" -> manyLines(new FileOutputStream("/dev/stdout"));
            case "format" -> System.out.printf("%.3f %,d żółw 🐢%n", Math.PI, 1_000_000);
            case "exit" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("farewell")));
                manyLines(System.err);
                IntStream.range(0, 20_000).forEach(System.out::println);
                System.exit(0);
            }
            case "recursion" -> deep.run();
            case "thread-recursion" -> new Thread(deep).start();
            case "thread-stack" -> new Thread(null, deep, "deep", 1 << 30).start();
            case "pools" -> {
                ExecutorService pool = Executors.newFixedThreadPool(100);
                List<Callable<Long>> tasks = Collections.nCopies(100, () -> descend(100));
                for (Future<Long> part : pool.invokeAll(tasks)) System.out.println(part.get());
                pool.shutdown();
                System.out.println(LongStream.range(0, 1_000_000).parallel().sum());
                System.out.println(CompletableFuture.supplyAsync(() -> descend(9)).get());
            }
            case "own-files" -> {
                manyLines(new FileOutputStream("own.txt"));
                sum(Files.readString(Path.of("own.txt")).lines());
                sum(new Scanner(new File("own.txt")).tokens());
                Files.copy(Path.of("own.txt"), Path.of("copy.txt"), StandardCopyOption.COPY_ATTRIBUTES);
                System.out.println(new File("copy.txt").delete() + " " + new File("input.txt").exists());
            }
            case "scratch" -> {
                Path file = Files.createTempFile("ordinary", ".txt");
                file.toFile().deleteOnExit();
                File.createTempFile("ordinary", ".txt").deleteOnExit();
                sum(Files.readAllLines(Files.writeString(file, "1\n2\n")).stream());
            }
            case "library" -> {
                System.out.println(new BigInteger(1, MessageDigest.getInstance("SHA-256").digest()));
                System.out.println(BigInteger.valueOf(10_007).isProbablePrime(20));
                System.out.println(new SecureRandom().nextInt(1) + " " + UUID.randomUUID().version());
                System.out.println(LocalDate.now().getYear() > 2000);
                System.out.println(Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo")));
                System.out.println(new java.awt.Point(3, 4).distance(0, 0));
                java.util.logging.Logger.getGlobal().info("noise");
            }
            default -> System.exit(2);
        }
    }
}
