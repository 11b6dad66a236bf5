// As driver.c, through the C# binding.
using System;
using System.IO;
using System.Linq;
using System.Text;
using RpTools;

static class Driver
{
    static readonly StringBuilder trace = new StringBuilder();

    static double Us(double seconds) => Math.Floor(seconds * 1e6 + 0.5);

    static void Write(string letter, params object[] values) =>
        trace.Append(letter).Append(' ').AppendLine(string.Join(" ", values.Select(Convert.ToInt64)));

    static void Main()
    {
        Session session = null;
        foreach (string[] words in File.ReadLines("cases.txt").Select(line => line.Split(' ')))
        {
            if (words[0] == "c")
            {
                session?.Dispose();
                session = new Session(File.ReadAllBytes(words[1] + ".course"));
                continue;
            }
            if (words[0] == "s")
                session.Start(long.Parse(words[1]) / 1e6);
            else
                session.Move(long.Parse(words[1]) / 1e6, (Control)int.Parse(words[2]));
            for (News n; session.NextNews(out n);)
                Write("n", Us(n.Time), n.Kind, n.Piece, n.Result, n.Pressed, n.Held, Us(n.Error), n.Points);
            State s = session.State;
            Write("s", Us(s.Time), s.Status, s.Won, s.Color, s.Solid, s.Airborne, s.Sliding, s.Score, s.Combo,
                s.BestCombo, s.Falls, s.LivesLeft, Us(s.RetryTime), Math.Floor(s.X), Math.Floor(s.Z));
        }
        Console.Write(trace);
    }
}
