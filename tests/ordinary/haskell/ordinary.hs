-- The usual ways of a Haskell program. The argument chooses one.

import Control.Concurrent (forkIO, newEmptyMVar, putMVar, takeMVar, threadDelay)
import qualified Data.ByteString.Char8 as Bytes
import qualified Data.Map as Map
import Data.Maybe (mapMaybe)
import System.Environment (getArgs)
import System.Exit (exitFailure, exitSuccess)
import System.IO
import Text.Printf (printf)

total :: String -> Int
total = sum . map read . words

descend :: Integer -> Integer
descend 0 = 0
descend depth = descend (depth - 1) + depth

run :: [String] -> IO ()
run ["interact"] = interact (show . total)
run ["bytes"] = Bytes.getContents >>= print . sum . map fst . mapMaybe Bytes.readInt . Bytes.words
run ["dev-stdin"] = readFile "/dev/stdin" >>= print . total
run ["exit"] = hPrint stderr [1 .. 2000 :: Int] >> mapM_ print [1 .. 200000 :: Int] >> exitSuccess
run ["recursion"] = print (descend 1000000)
run ["threads"] = do
  box <- newEmptyMVar
  _ <- forkIO (threadDelay 1000 >> putMVar box "done")
  takeMVar box >>= putStrLn
run ["scratch"] = writeFile "own.txt" "1 2" >> readFile "own.txt" >>= print . total
run ["library"] = printf "%.2f zwölf %s\n" (0.5 :: Double) (show (Map.fromList [('a', 2 ^ (80 :: Int) :: Integer)]))
run _ = exitFailure

main :: IO ()
main = getArgs >>= run
