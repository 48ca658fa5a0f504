"""The baseline: a minimal discord.py bot that echoes a command's text."""

import os

import discord
from discord.ext import commands

bot = commands.Bot("!", intents=discord.Intents(guilds=True, messages=True, message_content=True))


@bot.command(name="score")
async def echo_text(ctx, *, text):
    await ctx.send(text)


@bot.event
async def on_ready():
    await bot.tree.sync()  # the loopback server treats the command sync as the ready signal


if __name__ == "__main__":
    bot.run(os.environ["DISCORD_TOKEN"])
